package codex

import (
	"maps"
	"slices"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/codex/appserver"
	"github.com/reentry/reentry/events/internal/codex/format"
)

// processes follows the servers that have the thread loaded.
type processes struct {
	out     *output
	history *history
	undos   *undos
	inputs  *inputs
	// holding maps each process to how many prompts had been undone when it loaded the thread.
	holding map[string]int
}

func (p *processes) names() []string { return slices.Sorted(maps.Keys(p.holding)) }

func (p *processes) load(step *appserver.Step) {
	p.history.setVersion(format.Version(step.Version))
	if step.Version != "" && !p.history.version.Before(format.FirstExclusive) {
		// These releases refuse a thread that another process has, so its exit went unlogged.
		for _, process := range p.names() {
			p.exit(process, false)
		}
	}
	p.holding[step.Process] = len(p.undos.undone)
	p.out.emit(events.Event{Kind: events.ThreadLoaded, Process: step.Process})
	if p.history.hasRollout && p.history.talk.Items.Last() > 0 {
		p.history.restart()
	}
}

func (p *processes) exit(process string, clean bool) {
	if _, holds := p.holding[process]; !holds {
		return
	}
	delete(p.holding, process)
	p.out.emit(events.Event{Kind: events.ProcessExited, Process: process, OK: clean})
	p.inputs.drop(process, p.history.version.String()+" held it only in memory, and the process ended")
}
