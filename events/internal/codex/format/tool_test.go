package format

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestOnlyWellKnownCommandsHaveNoEffect(t *testing.T) {
	for script, want := range map[string]bool{
		"ls": false, " ls -l": false, "ls;pwd -P": false, "ls\npwd -P": false, "git diff | head": false, "rg -n 'é' .": false,
		"": true, "make all": true, "git push": true, "ls && rm x": true, "cat a > b": true, "cat $(rm x)": true, "git diff --output=x": true,
	} {
		for _, field := range []string{"cmd", "command"} {
			object, _ := json.Marshal(map[string]string{field: script})
			for _, colon := range []string{":", ": ", " :\n"} {
				arguments, _ := json.Marshal(strings.Replace(string(object), ":", colon, 1))
				if got := hasEffect("exec_command", arguments); got != want {
					t.Errorf("%s has an effect: %v, want %v", arguments, got, want)
				}
			}
		}
	}
}
