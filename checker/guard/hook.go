package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reentry/reentry/checker/monitor"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/hook"
)

// CallKinds are the kinds of event that a call can amount to. Before a call, only the rules that these can break matter.
var CallKinds = []events.Kind{events.ToolCall, events.ContextSwitched}

// Concerns reports whether there is anything to judge at a hook. Answer says nothing at any other.
func Concerns(in *hook.Input) bool {
	return in.Moment == hook.BeforeCall || in.Moment == hook.BeforePrompt || in.Resumes()
}

// Answer judges what a hook announces. An error means that not every rule could be
// applied; the answer then holds what the others found.
func (g *Guard) Answer(in *hook.Input) (hook.Answer, error) {
	if !Concerns(in) {
		return hook.Answer{}, nil
	}
	if in.Moment == hook.BeforeCall {
		g = &Guard{g.options, monitor.Link(g.program.BrokenBy(CallKinds...))}
	}
	s := &session{guard: g, judge: g.newJudge()}
	defer s.judge.Close()
	paths := in.Logs()
	done, err := s.read(paths)
	defer done()
	// A subagent's log may lag behind, and then holds no thread yet.
	if err != nil && (s.logged || !in.InSubagent()) {
		return hook.Answer{}, err
	}
	s.seen.thread = cmp.Or(s.seen.thread, in.Session)

	var missing error
	// A new session has no file until its first prompt.
	if !s.logged && paths != nil && !in.InSubagent() && (in.Moment == hook.BeforeCall || in.Source == "resume") {
		missing = fmt.Errorf("%s is missing or empty", paths[0])
	}
	if in.Moment == hook.BeforeCall {
		findings, err := s.call(in)
		return g.answerCall(in, findings), g.redacted(cmp.Or(missing, err))
	}
	var own []verdict.Finding
	var failure error
	if in.Moment == hook.BeforePrompt {
		own, failure = s.prompt(in)
	}
	faults := g.contextFaults(in, s)
	return g.answerPrompt(in, append(faults, own...)), g.redacted(cmp.Or(missing, failure, s.failure))
}

func (g *Guard) answerCall(in *hook.Input, findings []verdict.Finding) hook.Answer {
	if broken := errorsIn(findings); len(broken) > 0 {
		return hook.Answer{Stop: true, Message: "this call was not run. " + g.refusal(broken)}
	}
	// Calls that draw the same words get them once.
	for i, f := range findings {
		findings[i].Fingerprint = digest(f.Rule + " " + f.Message)
	}
	findings, _ = g.memoryOf(in).firstTime("warned", findings) // At worst the warning comes again.
	return hook.Answer{Message: list(findings)}
}

// refusal says which rules an action would break, and what to do first.
func (g *Guard) refusal(broken []verdict.Finding) string {
	var sentences []string
	for _, f := range broken {
		rule := g.rule(f.Rule)
		advice := strings.Join(strings.Fields(cmp.Or(rule.Remedy, rule.Description, "Do what the rule asks first, or do without this call.")), " ")
		sentences = append(sentences, fmt.Sprintf("It would break the rule %s (%s). %s", f.Rule, f.Message, advice))
	}
	return strings.Join(slices.Compact(sentences), "\n")
}

func (g *Guard) answerPrompt(in *hook.Input, findings []verdict.Finding) hook.Answer {
	remembered := g.memoryOf(in)
	unwarned, _ := remembered.firstTime("warned", findings) // At worst the warning comes again.
	if g.options.Block && in.CanStop() {
		unblocked, err := remembered.firstTime("blocked", findings)
		// A block that cannot be remembered would come at every prompt.
		if len(unblocked) > 0 && err == nil {
			return hook.Answer{Stop: true, Message: list(unblocked) + pointer(in) + "\nThe prompt was not sent. To go on all the same, send it again."}
		}
	}
	if len(unwarned) == 0 {
		return hook.Answer{}
	}
	return hook.Answer{Message: list(unwarned) + pointer(in)}
}

func among(findings []verdict.Finding) func(verdict.Finding) bool {
	fingerprints := map[string]bool{}
	for _, f := range findings {
		fingerprints[f.Fingerprint] = true
	}
	return func(f verdict.Finding) bool { return fingerprints[f.Fingerprint] }
}

func pointer(in *hook.Input) string {
	if in.Transcript == "" {
		return ""
	}
	return "\nFor the details, run reentry check on the folder of " + in.Transcript
}

// list words the first few findings, one a line.
func list(findings []verdict.Finding) string {
	const mostShown = 3
	var lines []string
	for _, f := range findings[:min(len(findings), mostShown)] {
		lines = append(lines, fmt.Sprintf("%s [%s]", f.Message, f.Rule))
	}
	if len(findings) > mostShown {
		lines = append(lines, fmt.Sprintf("and %d more", len(findings)-mostShown))
	}
	return strings.Join(lines, "\n")
}

// contextFaults returns what is wrong with the context. On resume, that is the one that
// a restart gives. Before a prompt the host may never restart, or be halfway through a step.
// What only a restart would do then counts if it is an error that is sure, or was told on resume.
func (g *Guard) contextFaults(in *hook.Input, s *session) []verdict.Finding {
	atRest, live := s.thread.AtRest(), s.context(in.Resumes())
	if in.Resumes() {
		return live
	}
	forecast := slices.DeleteFunc(s.context(true), among(live))
	told := among(g.memoryOf(in).given("warned", forecast))
	return append(live, slices.DeleteFunc(forecast, func(f verdict.Finding) bool { return !told(f) && (!atRest || !isError(f)) })...)
}
