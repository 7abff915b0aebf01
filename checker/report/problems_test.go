package report_test

import (
	"fmt"
	"testing"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/report"
)

func TestAWarningAboutManyFilesIsFolded(t *testing.T) {
	var warnings []checker.Problem
	for i := range 8 {
		warnings = append(warnings, checker.Problem{File: fmt.Sprint(i), Message: "too new"}, checker.Problem{File: "torn", Line: i + 1, Message: "cut short"})
	}
	got := report.Folded(warnings)
	if len(got) != 5+8+1 || got[13].String() != "in 3 more files, which --format json lists: too new" {
		t.Errorf("got %v", got)
	}
}
