package schema_test

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/config"
	"github.com/reentry/reentry/spec/policy"
	"github.com/reentry/reentry/spec/schema"
)

// compileAt compiles the part of a schema at a location such as "x.schema.json#/definitions/y".
func compileAt(t *testing.T, location string) *jsonschema.Schema {
	t.Helper()
	name, _, _ := strings.Cut(location, "#")
	data, err := schema.Files.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(name, document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile(location)
}

func validateYAML(t *testing.T, s *jsonschema.Schema, text []byte) error {
	t.Helper()
	var value any
	if err := yaml.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return s.Validate(value)
}

func TestPolicyAndConfigSchemasHaveTheParsersKeys(t *testing.T) {
	for location, keys := range map[string][]string{
		"policy.schema.json":                       policy.FileKeys,
		"policy.schema.json#/definitions/register": policy.FactKeys,
		"policy.schema.json#/definitions/check":    policy.CheckKeys,
		"policy.schema.json#/definitions/rule":     policy.RuleKeys,
		"policy.schema.json#/definitions/test":     policy.TestKeys,
		"policy.schema.json#/definitions/event":    slices.Collect(maps.Keys(policy.Fields)),
		"config.schema.json":                       config.Keys,
	} {
		got, want := slices.Sorted(maps.Keys(compileAt(t, location).Properties)), slices.Sorted(slices.Values(keys))
		if !slices.Equal(got, want) {
			t.Errorf("%s has the keys\n%v, and the parser\n%v", location, got, want)
		}
	}
}

func TestSchemasOfferEveryKindAndRule(t *testing.T) {
	kinds := compileAt(t, "policy.schema.json#/definitions/kind/anyOf/0").Enum.Values
	if !slices.EqualFunc(kinds, events.Kinds(), func(got any, want events.Kind) bool { return got == string(want) }) {
		t.Errorf("the schema offers the kinds\n%v, want\n%v", kinds, events.Kinds())
	}
	ids := compileAt(t, "config.schema.json#/definitions/rule/anyOf/0").Enum.Values
	if !slices.EqualFunc(ids, builtin.IDs, func(got any, want string) bool { return got == want }) {
		t.Errorf("the schema offers the rules\n%v, want\n%v", ids, builtin.IDs)
	}
}

func TestEveryPolicyFitsItsSchema(t *testing.T) {
	everyFileFits(t, "policy", len(builtin.IDs))
}

func everyFileFits(t *testing.T, kind string, atLeast int) {
	t.Helper()
	files, err := config.Files([]string{"../.."}, "."+kind)
	if err != nil || len(files) < atLeast {
		t.Fatalf("found %d %s files: %v", len(files), kind, err)
	}
	s := compileAt(t, kind+".schema.json")
	for _, path := range files {
		text, err := os.ReadFile(path)
		if err == nil {
			err = validateYAML(t, s, text)
		}
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestPolicySchemaRejectsWhatTheParserDoes(t *testing.T) {
	s := compileAt(t, "policy.schema.json")
	for _, text := range []string{
		`version: 1`,
		`rules: []`,
		`rules: [{id: a}]`,
		`rules: [{id: a, invariant: "true", severity: fatal}]`,
		`{facts: {f: {until: "true"}}, rules: [{id: a, invariant: "true"}]}`,
		`{version: 2, rules: [{id: a, invariant: "true"}]}`,
	} {
		_, err := policy.Parse("p.yaml", []byte(text), nil)
		if err == nil || validateYAML(t, s, []byte(text)) == nil {
			t.Errorf("%s: the parser or the schema accepts it; the parser says %v", text, err)
		}
	}
}
