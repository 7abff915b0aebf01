package logs

import (
	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/internal/claude"
	"github.com/reentry/reentry/events/internal/codex"
	"github.com/reentry/reentry/events/internal/pi"
	"github.com/reentry/reentry/events/logfile"
)

// host is an agent whose logs can be read.
type host struct {
	recognize func(*logfile.File) bool
	plan      func(files []*logfile.File, cursors []events.Event) []logfile.Unit
	// takesCursors is set if the host's clients keep resume cursors of their own.
	takesCursors bool
}

var hosts = []host{
	{recognize: codex.Recognize, plan: func(files []*logfile.File, _ []events.Event) []logfile.Unit { return codex.Plan(files) }},
	{recognize: claude.Recognize, plan: claude.Plan, takesCursors: true},
	{recognize: pi.Recognize, plan: pi.Plan},
}
