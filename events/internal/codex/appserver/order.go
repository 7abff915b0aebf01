package appserver

import (
	"cmp"
	"slices"
	"time"

	"github.com/reentry/reentry/events/internal/codex/format"
	"github.com/reentry/reentry/events/logfile"
)

// oldestFirst orders logs by their first time, since goals and queues outlive a process.
func oldestFirst(files []*logfile.File) []*logfile.File {
	const linesTried = 64
	starts := map[*logfile.File]time.Time{}
	for _, file := range files {
		// A failure shows again when the log is read in full.
		_ = logfile.Scan(file, logfile.Discard{}, func(number int, l *line) bool {
			var emitted int64
			if starts[file] = format.Time(l.Time); starts[file].IsZero() && l.Emitted.Decode(&emitted) == nil {
				starts[file] = time.UnixMilli(emitted)
			}
			return starts[file].IsZero() && number < linesTried
		})
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *logfile.File) int { return starts[a].Compare(starts[b]) })
}

// interleave makes one order of the steps of several logs, which come one log after another.
func interleave(steps []*Step) []*Step {
	started := map[string]bool{}
	for _, step := range steps {
		started[step.Turn] = started[step.Turn] || step.Action == StartTurn
	}
	steps = slices.DeleteFunc(steps, func(s *Step) bool { return s.Reason == ReasonInherited && started[s.Turn] })
	if !slices.ContainsFunc(steps, func(s *Step) bool { return s.Time.IsZero() }) {
		sortByTime(steps)
		return steps
	}
	sortByIDs(steps)
	return endSilentProcesses(steps)
}

func sortByTime(steps []*Step) {
	// A clock may step back, but each log keeps its own order.
	order := make(map[*Step]time.Time, len(steps))
	for i, step := range steps {
		order[step] = step.Time
		if i > 0 && steps[i-1].File == step.File && step.Time.Before(order[steps[i-1]]) {
			order[step] = order[steps[i-1]]
		}
	}
	slices.SortStableFunc(steps, func(a, b *Step) int { return order[a].Compare(order[b]) })
}

// sortByIDs is for bare logs. The ids of turns and rollouts sort by age, so a step goes
// with the last one that its log made, or else with the first.
func sortByIDs(steps []*Step) {
	ids, found := make(map[*Step]string, len(steps)), map[string]string{}
	// rolledBack finds, by the last turn left, where a rollback took place.
	rolledBack := map[string]string{}
	for i, step := range steps {
		switch {
		case step.Action == StartTurn:
			ids[step] = step.Turn
		case step.Action == Revert && step.Ref != "":
			ids[step] = step.Ref
		case i > 0 && steps[i-1].File == step.File:
			ids[step] = ids[steps[i-1]]
		}
		if step.Action == RollBack && step.Turn != "" {
			rolledBack[step.Turn] = max(rolledBack[step.Turn], ids[step])
		} else if step.Action == Load {
			found[step.File] = step.Turn
		}
	}
	for i, step := range slices.Backward(steps) {
		switch listed := found[step.File]; {
		case ids[step] != "":
		case i+1 < len(steps) && steps[i+1].File == step.File:
			ids[step] = ids[steps[i+1]]
		default:
			// A log that made no id goes just after whatever left the turns that it found.
			ids[step] = max(listed, rolledBack[listed]) + "+"
		}
	}
	slices.SortStableFunc(steps, func(a, b *Step) int { return cmp.Compare(ids[a], ids[b]) })
}

// endSilentProcesses makes up for the exits that bare logs lack: a process that is not
// heard of again once another acts is taken to have ended.
func endSilentProcesses(steps []*Step) []*Step {
	last := map[string]*Step{}
	for _, step := range steps {
		last[step.Process] = step
	}
	var ended []*Step
	for i, step := range steps {
		ended = append(ended, step)
		if last[step.Process] == step && step.Action != Exit && step.Time.IsZero() && i+1 < len(steps) {
			ended = append(ended, &Step{Action: Exit, Process: step.Process, File: step.File, Line: step.Line})
		}
	}
	return ended
}
