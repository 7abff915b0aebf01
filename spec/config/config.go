// Package config reads a project's settings file.
package config

import (
	"path/filepath"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/source"
)

// FileName is the settings file that is looked for in the working directory.
const FileName = "reentry.yaml"

// Keys are the keys of the file.
var Keys = []string{"version", "policies", "no-builtin", "rules", "skip-rules", "require", "severity", "params", "fail-on", "strict", "baseline", "redact"}

// Config holds the settings that flags can give too.
type Config struct {
	Policies, Rules, SkipRules, Require []string
	Severity, Params                    map[string]string
	FailOn, Baseline                    string
	NoBuiltin, Strict, Redact           bool
	// Conformance puts the rule conforms-to-design among the policies. No key of the file sets it.
	Conformance bool
	// BrokenBy, if set, says that only the rules which these kinds can break matter. No file sets it.
	BrokenBy []events.Kind
}

// Load reads the file at path. Paths in it are relative to its folder.
func Load(path string) (Config, error) {
	data, err := source.Read(path)
	if err != nil {
		return Config{}, err
	}
	file, err := source.Parse(path, data)
	if err != nil {
		return Config{}, err
	}
	beside := func(node source.Node) string {
		name := node.String()
		if name == "" || filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(filepath.Dir(path), name)
	}
	fields := file.Root.Fields(Keys...)
	source.CheckVersion(fields.Get("version"))
	c := Config{
		Policies:  list(fields.Get("policies"), beside),
		Rules:     list(fields.Get("rules"), source.Node.String),
		SkipRules: list(fields.Get("skip-rules"), source.Node.String),
		Require:   list(fields.Get("require"), source.Node.String),
		Severity:  mapping(fields.Get("severity"), policy.Severity),
		Params:    mapping(fields.Get("params"), expr.OverrideText),
		Baseline:  beside(fields.Get("baseline")),
		NoBuiltin: fields.Get("no-builtin").Bool(),
		Strict:    fields.Get("strict").Bool(),
		Redact:    fields.Get("redact").Bool(),
	}
	if failOn := fields.Get("fail-on"); failOn.Present() {
		c.FailOn = policy.Severity(failOn)
	}
	return c, file.Err()
}

func list(node source.Node, read func(source.Node) string) []string {
	var values []string
	for _, item := range node.Items() {
		values = append(values, read(item))
	}
	return values
}

func mapping(node source.Node, read func(source.Node) string) map[string]string {
	values := map[string]string{}
	for key, value := range node.Entries() {
		values[key.String()] = read(value)
	}
	return values
}
