package report

import (
	"fmt"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/verdict"
)

// Folded shortens a list of warnings for a terminal. Of those that say the same
// of many files, such as that their host is newer than any known, it keeps a few.
func Folded(warnings []verdict.Problem) []verdict.Problem {
	const mostAlike = 5
	var kept []verdict.Problem
	var repeated []string
	files := map[string]map[string]bool{}
	for _, w := range warnings {
		if files[w.Message] == nil {
			files[w.Message] = map[string]bool{}
		}
		alike := files[w.Message]
		if len(alike) == mostAlike && !alike[w.File] {
			repeated = append(repeated, w.Message)
		}
		if alike[w.File] = true; len(alike) <= mostAlike {
			kept = append(kept, w)
		}
	}
	for _, message := range repeated {
		more := phrase.Count(len(files[message])-mostAlike, "more file")
		kept = append(kept, verdict.Problem{Message: fmt.Sprintf("in %s, which --format json lists: %s", more, message)})
	}
	return kept
}
