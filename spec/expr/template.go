package expr

import (
	"strings"

	"github.com/reentry/reentry/spec/source"
)

// Template is a message with ${expressions} in it. Words has one more element
// than Values, and the two alternate.
type Template struct {
	Words  []string
	Values []*Expr
}

// CompileTemplate type-checks the expressions of a message.
func (s Scope) CompileTemplate(text source.Text) Template {
	return Env{s, &Library{}}.CompileTemplate(text)
}

// CompileTemplate is Scope.CompileTemplate with the library.
func (e Env) CompileTemplate(text source.Text) Template {
	var template Template
	for {
		words, rest, found := strings.Cut(text.String(), "${")
		template.Words = append(template.Words, words)
		if !found {
			return template
		}
		start, length := len(words)+len("${"), closingBrace(rest)
		if length < 0 {
			text.At(len(words)).Failf("this ${ is never closed").WithHint("end the expression with }")
			return template
		}
		template.Values = append(template.Values, e.Compile(text.Slice(start, start+length), nil))
		text = text.Slice(start+length+1, len(text.String()))
	}
}

func closingBrace(text string) int {
	for token := range Tokens(text) {
		if token.Depth < 0 && token.Text == "}" {
			return token.Start
		}
	}
	return -1
}

// Render returns the message on one line, with each value as show gives it.
func (t Template) Render(show func(*Expr) string) string {
	message := ""
	for i, words := range t.Words {
		if strings.HasPrefix(words, ",") {
			message = strings.TrimRight(message, " ") // The value before it may be empty.
		}
		if message += words; i < len(t.Values) {
			message += show(t.Values[i])
		}
	}
	return strings.Join(strings.Fields(message), " ")
}
