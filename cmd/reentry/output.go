package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reentry/reentry/checker"
	"github.com/reentry/reentry/checker/outfile"
	"github.com/reentry/reentry/checker/report"
	"github.com/reentry/reentry/events/logs"
	"github.com/reentry/reentry/spec/suggest"
)

// output is where a command's report goes.
type output struct {
	command, format string
	files           []reportFile
}

type reportFile struct{ format, path string }

// bindOutput declares --format and --report.
func bindOutput(flags *pflag.FlagSet) *output { return bindFormats(flags, report.Formats()) }

// bindFormats is bindOutput for a command with formats of its own.
func bindFormats(flags *pflag.FlagSet, formats []string) *output {
	o := &output{command: flags.Name(), format: "text"}
	choiceFlag(flags, &o.format, "format", "format", formats, "the `FORMAT` of standard output (default text)")
	flags.Func("report", "also write a report file, as `FORMAT=FILE` (repeatable)", func(text string) error {
		format, path, _ := strings.Cut(text, "=")
		if path == "" {
			return fmt.Errorf("write it as FORMAT=FILE, such as json=report.json, not %q", text)
		}
		if !slices.Contains(formats, format) {
			return suggest.Unknown("format", format, formats)
		}
		if slices.ContainsFunc(o.files, func(file reportFile) bool { return filepath.Clean(file.path) == filepath.Clean(path) }) {
			return fmt.Errorf("%s is named for two reports", path)
		}
		o.files = append(o.files, reportFile{format, path})
		return checkWritable(path)
	})
	return o
}

// wants reports whether any output is in this format.
func (o *output) wants(format string) bool {
	return o.format == format || slices.ContainsFunc(o.files, func(file reportFile) bool { return file.format == format })
}

// bindJSON declares --format for a command that has only text and JSON.
func bindJSON(flags *pflag.FlagSet) (isJSON func() bool) {
	var format string
	choiceFlag(flags, &format, "format", "format", []string{"text", "json"}, "the `FORMAT` of standard output (default text)")
	return func() bool { return format == "json" }
}

// checkWritable refuses a path that cannot be written, or that holds an input.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if strings.HasSuffix(path, ".yaml") || strings.HasSuffix(path, ".yml") || logs.IsLog(path) {
			return fmt.Errorf("%s holds a log or a YAML file, and reentry does not overwrite its inputs", path)
		}
	}
	return outfile.Check(path)
}

// publish prints the report and writes its files, and returns the status that it calls for.
func (o *output) publish(d report.Document) (status, error) {
	d.Command, d.Version = o.command, release()
	tell(d.Warnings, d.Errors)
	errs := []error{o.writeFiles(d.Write)}
	if nothingRead := len(d.Errors) > 0 && d.Logs != nil && d.Logs.Files == 0; !nothingRead || o.format != "text" {
		d.Colour = coloured(os.Stdout)
		errs = append(errs, d.Write(os.Stdout, o.format))
	}
	return statusOf(d.Verdict, d.Errors), errors.Join(errs...)
}

func (o *output) writeFiles(write func(w io.Writer, format string) error) error {
	var errs []error
	for _, file := range o.files {
		errs = append(errs, outfile.Write(file.path, func(w io.Writer) error { return write(w, file.format) }))
	}
	return errors.Join(errs...)
}

func statusOf(verdict checker.Verdict, errs []checker.Problem) status {
	switch {
	case len(errs) > 0:
		return unusable
	case verdict == checker.Pass:
		return holds
	case verdict == checker.Fail:
		return violated
	}
	return inconclusive
}
