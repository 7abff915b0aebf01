package webpage

import (
	"fmt"
	"strings"

	"github.com/reentry/reentry/checker/report/internal/cause"
	"github.com/reentry/reentry/checker/report/internal/mapped"
	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/plaintext"
	"github.com/reentry/reentry/checker/report/timeline"
	"github.com/reentry/reentry/checker/verdict"
	"github.com/reentry/reentry/spec/design"
)

// pageData is what the page's script gets. All its text is inert.
type pageData struct {
	Findings []pageFinding `json:"findings"`
	// Tracks holds the first Threads threads, then the counterexamples.
	Tracks  []timeline.Track  `json:"tracks"`
	Threads int               `json:"threads"`
	Files   []string          `json:"files"`
	Rules   map[string]string `json:"rules"`
	// Capped is set if the report leaves findings out.
	Capped bool `json:"capped"`

	tracks map[*timeline.Track]int
	files  map[string]int
}

type pageFinding struct {
	Rule     string           `json:"rule"`
	Severity verdict.Severity `json:"severity"`
	Message  string           `json:"message"`
	Reason   string           `json:"reason,omitzero"`
	Thread   string           `json:"thread"`
	Opening  string           `json:"opening,omitzero"`
	pagePlace
	// Track is -1 if the page does not have it.
	Track    int            `json:"track"`
	Evidence []pageEvidence `json:"evidence"`
	// Steps is set for a counterexample, and Setting names its row of a fault matrix.
	Steps   *int   `json:"steps,omitzero"`
	Setting string `json:"setting,omitzero"`
	// Ending says which steps repeat, if any do.
	Ending string `json:"ending,omitzero"`
	// Explained has the last steps by which a design explains a log.
	Explained string `json:"explained,omitzero"`
}

type pageEvidence struct {
	Label string `json:"label"`
	Text  string `json:"text,omitzero"`
	pagePlace
	Row int `json:"row"`
	// Step counts from 1, in a counterexample.
	Step int `json:"step,omitzero"`
}

type pagePlace struct {
	File int `json:"file"`
	Line int `json:"line"`
}

func newPageData(d Run) pageData {
	data := pageData{
		Findings: []pageFinding{}, Tracks: []timeline.Track{}, Rules: map[string]string{}, Capped: d.Omitted > 0,
		tracks: map[*timeline.Track]int{nil: -1}, files: map[string]int{},
	}
	for _, rule := range d.Rules {
		data.Rules[phrase.Inert(rule.ID)] = phrase.InertLines(strings.TrimSpace(rule.Description))
	}
	if d.Timeline != nil {
		for _, track := range d.Timeline.Tracks {
			data.track(track)
		}
	}
	data.Threads = len(data.Tracks)
	for i, f := range d.Findings {
		switch {
		case len(d.Matrix) > 0: // Its cells have these findings, and more.
		case d.Search != nil:
			data.addCounterexample(f, "", d.Redact)
		case d.Timeline != nil:
			data.addFinding(f, d.Timeline.Sites[i])
		default:
			data.addFinding(f, timeline.Site{})
		}
	}
	return data
}

func (p *pageData) addCounterexample(f verdict.Finding, setting string, redact bool) {
	var site timeline.Site
	if len(f.Steps) > 0 {
		site = timeline.Counterexample(f, phrase.StepTitle, redact)
	}
	p.addFinding(f, site)
	added := &p.Findings[len(p.Findings)-1]
	added.Steps, added.Setting = new(len(f.Steps)), phrase.Inert(setting)
	for i, e := range f.Evidence {
		if added.Evidence[i].Row >= 0 {
			added.Evidence[i].Step = stepOf(f.Steps, e.Number)
		}
	}
	if f.Loop != nil {
		added.Ending = fmt.Sprintf("After step %d the run goes back to step %d, for ever.", len(f.Steps), *f.Loop+1)
	}
}

// stepOf returns the step that emitted an event. Both count from 1.
func stepOf(steps []verdict.Step, event int) int {
	for i, step := range steps {
		if event <= len(step.Events) {
			return i + 1
		}
		event -= len(step.Events)
	}
	return 0
}

func (p *pageData) addFinding(f verdict.Finding, site timeline.Site) {
	finding := pageFinding{
		Rule: phrase.Inert(f.Rule), Severity: f.Severity, Message: phrase.Inert(f.Message), Reason: phrase.Inert(cause.Reason(f)),
		Thread: phrase.Inert(f.Thread), Opening: phrase.Inert(f.Origin.Opening),
		pagePlace: p.place(f.File, f.Line), Track: p.track(site.Track), Evidence: []pageEvidence{},
	}
	if f.Rule == design.Conforms {
		finding.Explained = plaintext.LastSteps(f.Steps)
	}
	for i, e := range f.Evidence {
		if i == len(f.Evidence)-1 {
			e.Detail = "" // It stands above, as the reason.
		}
		evidence := pageEvidence{Label: phrase.Inert(e.Label), Text: phrase.Inert(strings.TrimSpace(phrase.Quoted(e.Text) + " " + e.Detail)), pagePlace: p.place(e.File, e.Line), Row: -1}
		if site.Track != nil {
			evidence.Row = site.Rows[i]
		}
		finding.Evidence = append(finding.Evidence, evidence)
	}
	p.Findings = append(p.Findings, finding)
}

func (p *pageData) place(file string, line int) pagePlace {
	if _, known := p.files[file]; !known {
		p.files[file], p.Files = len(p.Files), append(p.Files, phrase.Inert(file))
	}
	return pagePlace{p.files[file], line}
}

func (p *pageData) track(track *timeline.Track) int {
	if _, known := p.tracks[track]; !known {
		p.tracks[track], p.Tracks = len(p.Tracks), append(p.Tracks, inertTrack(*track))
	}
	return p.tracks[track]
}

func inertTrack(track timeline.Track) timeline.Track {
	track.Name, track.Strings = phrase.Inert(track.Name), mapped.Copy(track.Strings, phrase.Inert)
	track.Lanes = mapped.Copy(track.Lanes, func(lane timeline.Lane) timeline.Lane {
		lane.Label, lane.Initial = phrase.Inert(lane.Label), phrase.Inert(lane.Initial)
		return lane
	})
	return track
}
