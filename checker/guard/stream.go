package guard

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reentry/reentry/checker/internal/judge"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
	"github.com/reentry/reentry/events/loose"
)

// request is one line of a stream.
type request struct {
	loose.Event
	// Happened is set for an event that cannot be refused, and Ask for one that is not to be taken.
	Happened bool `json:"happened"`
	Ask      bool `json:"ask"`
}

// decision is the answer to a request.
type decision struct {
	Line int `json:"line"`
	// Decision is "ok", "warn" or "deny".
	Decision string            `json:"decision"`
	Reason   string            `json:"reason,omitzero"`
	Findings []verdict.Finding `json:"findings,omitempty"`
	// Error says why the event could not be judged in full.
	Error string `json:"error,omitzero"`
}

// Stream reads events, one a line, and writes the decision on each before it reads the
// next. An event that is denied is taken not to have happened. One that cannot be
// judged is denied only if failClosed.
func (g *Guard) Stream(r io.Reader, w io.Writer, failClosed bool) error {
	j := g.newJudge()
	defer func() { j.Close() }()
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, jsonl.MaxLine)
	out := jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true))
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var req request
		var d decision
		switch err := jsonl.Raw(line).Decode(&req); {
		case err != nil || req.Kind == "":
			d = undecided(cmp.Or(err, errors.New(`the event has no "kind"`)), failClosed)
		case req.Kind == events.NewTrace:
			j.Close()
			j, d = g.newJudge(), decision{Decision: "ok"}
		default:
			if req.File == "" {
				req.File, req.Line = "<stdin>", number
			}
			d = g.decide(j, &req, failClosed)
		}
		d.Line = number
		if err := json.MarshalEncode(out, d); err != nil {
			return err
		}
	}
	return lines.Err()
}

func undecided(err error, failClosed bool) decision {
	if failClosed {
		return decision{Decision: "deny", Reason: "The event could not be judged.", Error: err.Error()}
	}
	return decision{Decision: "warn", Reason: "The event could not be judged.", Error: err.Error()}
}

func (g *Guard) decide(j *judge.Judge, req *request, failClosed bool) decision {
	event := j.Measured(&req.Event.Event)
	findings, err := g.blame(j, *event)
	d := decision{Decision: "ok"}
	if err != nil {
		d = undecided(g.redacted(err), failClosed && !req.Happened)
	}
	if !req.Happened && slices.ContainsFunc(findings, isError) {
		d.Decision, d.Reason = "deny", g.refusal(errorsIn(findings))
	}
	if d.Decision != "deny" && !req.Ask {
		all, _ := j.Step(event) // The trial has given the error.
		findings = g.notable(all)
	}
	if d.Decision == "ok" && len(findings) > 0 {
		d.Decision, d.Reason = "warn", list(findings)
	}
	d.Findings = findings
	return d
}
