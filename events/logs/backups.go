package logs

import (
	"slices"

	"github.com/reentry/reentry/events/logfile"
)

// PassOverBackups leaves out the logs in folders that no host would open, because their
// names end in .bak or the like. A file that the user named stays, and so does a folder of nothing else.
func (in *Inputs) PassOverBackups() {
	isBackup := func(f *logfile.File) bool { return !f.Named && !logName.MatchString(f.Path) }
	if !slices.ContainsFunc(in.Files, func(f *logfile.File) bool { return !isBackup(f) }) {
		return
	}
	found := len(in.Files)
	in.Files, in.traces = slices.DeleteFunc(in.Files, isBackup), slices.DeleteFunc(in.traces, isBackup)
	for i := range in.byHost {
		in.byHost[i] = slices.DeleteFunc(in.byHost[i], isBackup)
	}
	in.PassedOver += found - len(in.Files)
}
