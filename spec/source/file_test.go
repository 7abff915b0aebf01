package source

import (
	"strings"
	"testing"
)

func TestANoBreakSpaceIsNamed(t *testing.T) {
	for text, named := range map[string]bool{
		"id:\u00a0a\nseverity: error\n":       true,
		"id: a\u00a0b\nseverity: error: no\n": false,
	} {
		_, err := Parse("a.yaml", []byte(text))
		if err == nil || strings.Contains(err.Error(), "line 1 has a no-break space") != named {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
