package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/follow"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/checker/verdict"
)

// follow reports findings as the logs grow, until it is interrupted.
func (c *check) follow(paths []string) (status, error) {
	asJSON := c.output.format == "json"
	switch {
	case slices.Contains(paths, "-"):
		return unusable, usagef("--follow reads files; to judge events as they come on standard input, use reentry guard --stream")
	case !asJSON && c.output.format != "text" || len(c.output.files) > 0 || c.newBaseline != "" || c.explain != "":
		return unusable, usagef("--follow prints findings as text or json, and takes no --report, --write-baseline or --explain")
	}
	for _, path := range paths {
		if _, err := os.Stat(path); os.IsNotExist(err) {
			remark("waiting for " + path + " to appear")
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	logs := follow.New(paths, c.options)
	var errs []checker.Problem
	failed, anyEvents := false, false
	err := follow.Watch(ctx, paths, func() error {
		news, err := logs.Pass()
		if err != nil {
			return err
		}
		tell(news.Warnings, news.Errors)
		errs, anyEvents = append(errs, news.Errors...), anyEvents || news.Logs.Events > 0
		failed = failed || news.Verdict == checker.Fail
		return report.WriteFindings(os.Stdout, news.Findings, asJSON, coloured(os.Stdout))
	})
	return statusOf(verdict.Of(failed, !anyEvents), errs), err
}
