package sentence

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/google/cel-go/cel"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
	"github.com/reentry/reentry/spec/suggest"
)

// Sentence is a compiled invariant. The parts that its form lacks are nil.
type Sentence struct {
	Text    string
	Form    Form
	A, B, C *expr.Expr
	// LeadsTo marks an Eventually that is written "A leads to B". On a log the two
	// are the same. In a design, B must then follow in every fair run, where
	// `eventually` asks only that it stay possible.
	LeadsTo bool
	// Limit is the text after "within".
	Limit source.Text
}

const forms = "the forms are: A; A implies B; B before C; A implies B before C; A implies eventually B; A leads to B; A implies B within 30s"

var keywords = []string{"implies", "before", "eventually"}

// leadsTo is a keyword only as a pair of words, so each of them can still be a name.
const leadsTo = "leads to"

// within is a keyword only after an operand, so it too can be a name.
const within = "within"

// Compile splits text into a sentence and type-checks its parts. It records
// mistakes in the file.
func Compile(text source.Text, scope expr.Compiler) Sentence {
	s := Sentence{Text: strings.Join(strings.Fields(text.String()), " ")}
	words, parts, ok := split(text)
	if !ok {
		return s
	}
	part := func(i int) *expr.Expr { return scope.Compile(parts[i], cel.BoolType) }
	shape := strings.Join(words, " ")
	// The part between "implies" and "eventually" is empty in every form.
	if strings.HasPrefix(shape, "implies eventually") && isBlank(parts[1]) {
		parts = slices.Delete(parts, 1, 2)
	} else if strings.Contains(shape, "eventually") {
		text.At(len(parts[0].String())).Failf("eventually needs a cause before it").
			WithHint("write A implies eventually B, or true implies eventually B if B is always owed")
		return s
	}
	switch shape {
	case "":
		s.Form, s.A = Always, part(0)
	case "implies":
		s.Form, s.A, s.B = Implies, part(0), part(1)
	case "before":
		s.Form, s.B, s.C = Before, part(0), part(1)
	case "implies before":
		s.Form, s.A, s.B, s.C = ImpliesBefore, part(0), part(1), part(2)
	case "implies eventually":
		s.Form, s.A, s.B = Eventually, part(0), part(1)
	case "implies within", "implies eventually within", "leads to within":
		s.Form, s.A, s.B, s.Limit = Within, part(0), part(1), parts[2]
	case leadsTo:
		s.Form, s.A, s.B, s.LeadsTo = Eventually, part(0), part(1), true
	default:
		text.At(len(parts[0].String())).Failf("this is not one of the sentence forms").WithHint(forms)
	}
	return s
}

func isBlank(text source.Text) bool { return strings.TrimSpace(text.String()) == "" }

// split cuts text at each keyword that stands outside brackets and strings.
func split(text source.Text) (words []string, parts []source.Text, ok bool) {
	start, previous := 0, ""
	all := tokens(text.String())
	for i, token := range all {
		keyword, near := suggest.Closest(token.Text, keywords)
		if token.Text == leadsTo || strings.HasPrefix(token.Text, "lead") && endsOperand(previous) {
			keyword, near = leadsTo, true
		} else if strings.HasPrefix(token.Text, "with") && endsOperand(previous) {
			keyword, near = within, true
		}
		switch {
		case previous != "." && (token.Text == "if" || token.Text == "then" && endsOperand(previous)):
			text.At(token.Start).Failf("there is no \"if … then\" here").WithHint("write A implies B; inside an expression, write a ? b : c")
			return nil, nil, false
		case previous == "." || !near || token.Text == "event":
		case keyword == token.Text && token.Depth > 0:
			text.At(token.Start).Failf("%q cannot stand inside brackets", keyword).WithHint("inside an expression, write !a || b for a implies b")
			return nil, nil, false
		case keyword == token.Text:
			words, parts = append(words, keyword), append(parts, text.Slice(start, token.Start))
			start, previous = token.End, ""
			if keyword == within {
				return words, append(parts, text.Slice(start, len(text.String()))), true
			}
			continue
		case endsOperand(previous), keyword == "eventually" && previous == "" && i+1 < len(all) && startsOperand(all[i+1].Text):
			text.At(token.Start).Failf("unknown keyword %q", token.Text).WithHint(fmt.Sprintf("did you mean %q?", keyword))
			return nil, nil, false
		}
		previous = token.Text
	}
	return words, append(parts, text.Slice(start, len(text.String()))), true
}

// tokens returns CEL's tokens, with "leads to" as one.
func tokens(text string) []expr.Token {
	var all []expr.Token
	for token := range expr.Tokens(text) {
		if last := len(all) - 1; last >= 0 && all[last].Text+" "+token.Text == leadsTo {
			all[last].Text, all[last].End = leadsTo, token.End
			continue
		}
		all = append(all, token)
	}
	return all
}

// endsOperand reports whether only an operator or a keyword can follow a token.
func endsOperand(token string) bool {
	return token != "" && token != "in" && !strings.ContainsAny(token[len(token)-1:], "=<>!&|([{,?:+-*/%")
}

// startsOperand reports whether a token cannot follow the name of a fact. A square bracket can, as its key.
func startsOperand(token string) bool {
	if token == "!" || token == "(" {
		return true
	}
	isKeyword := token == "in" || token == leadsTo || token == within || slices.Contains(keywords, token)
	return !isKeyword && (token[0] == '_' || unicode.IsLetter(rune(token[0])))
}
