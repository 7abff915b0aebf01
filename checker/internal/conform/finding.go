package conform

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
)

// closest returns the run that came nearest to explaining the next event.
func (s *search) closest() *run {
	if i := slices.IndexFunc(s.misses, func(m miss) bool { return m.differs != "" }); i >= 0 {
		return s.misses[i].run
	}
	if len(s.ends) > 0 {
		return s.ends[0]
	}
	return s.misses[0].run
}

// finding words a refuted thread.
func (s *search) finding() *verdict.Finding {
	stop := &s.thread.log[s.furthest]
	f := &verdict.Finding{
		Thread: stop.Thread, File: stop.File, Line: stop.Line, Steps: s.stepsOf(s.closest()),
		Message: fmt.Sprintf("no behaviour of the design %s explains this %s", s.Name(), stop.Kind),
	}
	if s.thread.forecast >= 0 && s.furthest >= s.thread.forecast {
		f.Message += ", which a restart would bring"
	}
	if s.furthest > 0 {
		f.Evidence = append(f.Evidence, s.evidence(&s.thread.log[s.furthest-1], "explained"))
	}
	offender := s.evidence(stop, "unexplained")
	var others []string
	f.Instead, others = s.alternatives()
	if len(others) == 0 {
		offender.Detail += ". The design could emit nothing more here."
	} else {
		offender.Detail += ". The design could have emitted: " + strings.Join(others, "; ") + "."
	}
	f.Evidence = append(f.Evidence, offender)
	return f
}

func (s *search) evidence(e *entry, label string) verdict.Evidence {
	return verdict.Evidence{Kind: e.Kind, Label: label, Detail: s.describe(&e.Event), File: e.File, Line: e.Line, Number: e.number}
}

// stepsOf gives each step of a run the events of the log that it explains.
func (s *search) stepsOf(r *run) []verdict.Step {
	steps := []verdict.Step{}
	for _, taken := range r.steps() {
		if taken == r && taken.at == taken.before.at {
			break // It is one of the alternatives.
		}
		step := stepOf(taken.last)
		for _, change := range s.graph.machine.Changes(taken.before.node.state, taken.node.state) {
			step.Changes = append(step.Changes, verdict.Change(change))
		}
		for _, e := range s.thread.log[taken.before.at:taken.at] {
			step.Events = append(step.Events, e.Event)
		}
		steps = append(steps, step)
	}
	return steps
}

func stepOf(e *edge) verdict.Step {
	return verdict.Step{Action: e.move.Action.Name, Args: e.move.NamedArgs(), FromState: e.move.FromState(), Fault: e.move.Action.Fault}
}

// alternatives returns what the design could have emitted next, as steps of one event
// and in words. Events of the right kind come first.
func (s *search) alternatives() (steps []verdict.Step, words []string) {
	const mostShown = 8
	seen := map[string]bool{}
	for _, rightKind := range []bool{true, false} {
		for _, m := range s.misses {
			event := m.inTermsOfLog()
			text := s.describe(&event)
			if rightKind != (m.differs != "") {
				continue
			}
			difference := s.difference(m)
			if seen[text+difference] {
				continue
			}
			if seen[text+difference] = true; len(steps) == mostShown {
				return steps, append(words, "and more")
			}
			step := stepOf(m.last)
			step.Events = []events.Event{event}
			steps, words = append(steps, step), append(words, text+", by "+m.last.move.String()+difference)
		}
	}
	return steps, words
}

// difference returns a clause that names the field at fault, if a miss has the right kind.
// It gives the values of an attr, which describe leaves out.
func (s *search) difference(m miss) string {
	if m.differs == "" {
		return ""
	}
	if m.differs != "attrs" {
		return ", which differs in `" + m.differs + "`"
	}
	logged := &s.thread.log[s.furthest].Event
	name, _ := differingAttr(m.event, logged)
	clause := ", which differs in `attrs." + name + "`"
	if s.Redact {
		return clause
	}
	return fmt.Sprintf("%s (%.80s, where the log has %.80s)", clause, attrJSON(m.event, name), attrJSON(logged, name))
}

// inTermsOfLog returns the design's event with the log's ids, where they are known.
func (m miss) inTermsOfLog() events.Event {
	event := *m.event
	for _, field := range idFields {
		if partner := m.names.toLog.get(field.of(&event)); partner != "" {
			*field.in(&event) = partner
		}
	}
	return event
}

// describe gives the kind of an event and the fields that are compared, but none that may quote the conversation.
func (s *search) describe(e *events.Event) string {
	words := []string{string(e.Kind)}
	for _, field := range s.vocabulary[e.Kind].Fields {
		if slices.Contains([]string{"thread", "text", "digest", "attrs"}, field.Name) {
			continue
		}
		value := expr.Plain(policy.Fields[field.Name].Get(e))
		if strings.ContainsAny(value, " ,;") {
			value = strconv.Quote(value)
		}
		if value != "" {
			words = append(words, field.Name+"="+value)
		}
	}
	return strings.Join(words, " ")
}
