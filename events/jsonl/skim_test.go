package jsonl

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

type inner struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

type sample struct {
	inner
	Raw     Raw            `json:"raw"`
	OK      bool           `json:"ok"`
	Time    time.Time      `json:"time"`
	Items   []inner        `json:"items"`
	Next    *sample        `json:"next"`
	Attrs   map[string]any `json:"attrs"`
	Unknown map[string]Raw `json:",embed"`
}

func FuzzSkimmerAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"name":"plain","count":-12,"ok":true,"raw":{"a":[1.5e+3,null,false]},"time":"2026-01-02T03:04:05Z"}`,
		` { "items" : [ {"name":"a"} , {} ] , "next" : {"next":null,"items":[]} , "attrs":{"k":[0]}, "other":"x" } `,
		`{"n\u0061me":"tab\t \"quoted\" \ud83d\ude00 lone \ud83d and more than eight bytes \\","name":"again"}`,
		"{\"name\":\"caf\xe9 \xe2\x82\xac\"}", "{\"raw\":\"a raw\ttab in a long string\"}", "{}\x00",
		`{"raw":"\x"}`, `{"raw":"\u12g4"}`, `{"raw":01}`, `{"raw":1.}`, `{"raw":-}`, `{"raw":1e}`, `{"raw":tru}`, `{"raw":[1,]}`, `{"raw":1,}`,
		`{"name":5}`, `{"count":"5"}`, `{"items":{}}`, `{"ok":null}`, `{"name":"torn`, `{"name"`, `{}{}`, `[]`, `null`, ``,
		`{"name":"` + strings.Repeat(`x\\\"\n`, 100) + `\\","raw":"` + strings.Repeat("x", checkedLength-1) + `\"","ok":true}`,
		`{"name":"` + strings.Repeat("x", checkedLength) + `\x","raw":"` + strings.Repeat("x", 2*checkedLength),
		`{"raw":"` + strings.Repeat(`\"a\\\"`, 100) + `\\","ok":true}`, `{"raw":"` + strings.Repeat(`\"`, 300) + `\`,
		`{"raw":` + strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth) + `}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var got, want sample
		gotErr, wantErr := Raw(text).Decode(&got), json.Unmarshal(text, &want, lenient)
		if gotErr == nil && wantErr != nil && len(text) > checkedLength && strings.Contains(wantErr.Error(), "in string") {
			return
		}
		if (gotErr == nil) != (wantErr == nil) {
			t.Fatalf("the skimmer says %v, and the library %v", gotErr, wantErr)
		}
		// The two differ in how they merge repeated members.
		if gotErr == nil && jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true)) && !reflect.DeepEqual(got, want) {
			t.Fatalf("the skimmer gives\n%+v\nand the library\n%+v", got, want)
		}
	})
}

func TestALongStringEndsAtItsOwnQuote(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(3 * checkedLength) {
			text.WriteString([]string{`"`, `"`, `\`, `\\`, "x", "\n", "a plain word or two", "¢", "ܐ"}[random.IntN(9)])
		}
		quoted, _ := json.Marshal(text.String()) // Any valid text encodes.
		var got sample
		err := Raw(`{"raw":` + string(quoted) + `,"name":"\"next\\"}`).Decode(&got)
		if err != nil || string(got.Raw) != string(quoted) || got.Name != `"next\` {
			t.Fatalf("%s is read as %s, and then %q, with the error %v", quoted, got.Raw, got.Name, err)
		}
	}
}
