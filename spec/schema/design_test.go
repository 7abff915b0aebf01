package schema_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/reentry/reentry/spec/builtin"
	"github.com/reentry/reentry/spec/design"
)

func TestDesignSchemaHasTheParsersKeys(t *testing.T) {
	for location, keys := range map[string][]string{
		"":                       design.FileKeys,
		"#/definitions/variable": design.VariableKeys,
		"#/properties/init":      design.InitKeys,
		"#/definitions/action":   design.ActionKeys,
		"#/definitions/event":    design.EventKeys,
		"#/definitions/rule":     design.RuleKeys,
		"#/definitions/test":     design.TestKeys,
	} {
		got, want := slices.Sorted(maps.Keys(compileAt(t, "design.schema.json"+location).Properties)), slices.Sorted(slices.Values(keys))
		if !slices.Equal(got, want) {
			t.Errorf("%q has the keys\n%v, and the parser\n%v", location, got, want)
		}
	}
}

func TestDesignSchemaOffersWhatTheOthersDo(t *testing.T) {
	for ours, theirs := range map[string]string{"kind": "policy.schema.json#/definitions/kind", "used": "config.schema.json#/definitions/rule"} {
		got, want := compileAt(t, "design.schema.json#/definitions/"+ours+"/anyOf/0").Enum.Values, compileAt(t, theirs+"/anyOf/0").Enum.Values
		if !slices.Equal(got, want) {
			t.Errorf("%s offers\n%v, want\n%v", ours, got, want)
		}
	}
}

func TestEveryDesignFitsItsSchema(t *testing.T) {
	everyFileFits(t, "design", len(builtin.DesignNames()))
}

func TestDesignSchemaRejectsWhatTheParserDoes(t *testing.T) {
	s := compileAt(t, "design.schema.json")
	for _, text := range []string{
		`design: a`,
		`actions: [{when: "true"}]`,
		`actions: [{name: a, emit: [{ok: true}]}]`,
		`actions: [{name: a, do: {n: 1}}]`,
		`{actions: [{name: a}], rules: [{id: r}]}`,
		`{actions: [{name: a}], tests: [{expect: [], states: -1}]}`,
	} {
		_, err := design.Parse("d.yaml", []byte(text), nil)
		if err == nil || validateYAML(t, s, []byte(text)) == nil {
			t.Errorf("%s: the parser or the schema accepts it; the parser says %v", text, err)
		}
	}
}
