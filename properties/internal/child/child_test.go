package child

import (
	"slices"
	"testing"
)

func TestWords(t *testing.T) {
	for command, want := range map[string][]string{
		`node system.js`:                 {"node", "system.js"},
		`trim  "my logs/{file}" a\ b ''`: {"trim", "my logs/{file}", "a b", ""},
		`sh -c 'a | b > $HOME'`:          {"sh", "-c", "a | b > $HOME"},
		`node system.js | tee log`:       nil,
		`node system.js 2>log`:           nil,
		`node "system.js`:                nil,
		` `:                              nil,
	} {
		if got, err := Words(command); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: got %q, %v", command, got, err)
		}
	}
}
