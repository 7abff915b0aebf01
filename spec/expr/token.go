package expr

import (
	"iter"

	"github.com/antlr4-go/antlr/v4"
	"github.com/google/cel-go/parser/gen"
)

// Token is one of CEL's own tokens, with its byte offsets.
type Token struct {
	Text       string
	Start, End int
	// Depth counts the brackets around the token. It is negative for a closing
	// bracket that nothing opened.
	Depth int
}

// Tokens splits text as CEL's lexer does, without white space and comments. A
// word inside a string is thus no token.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		var offsets []int
		for offset := range text {
			offsets = append(offsets, offset)
		}
		offsets = append(offsets, len(text))

		lexer := gen.NewCELLexer(antlr.NewInputStream(text))
		lexer.RemoveErrorListeners() // The parser reports what the lexer skips.
		depth := 0
		for next := lexer.NextToken(); next.GetTokenType() != antlr.TokenEOF; next = lexer.NextToken() {
			token := Token{Start: offsets[next.GetStart()], End: offsets[next.GetStop()+1], Depth: depth}
			token.Text = text[token.Start:token.End]
			switch next.GetTokenType() {
			case gen.CELLexerWHITESPACE, gen.CELLexerCOMMENT:
				continue
			case gen.CELLexerLPAREN, gen.CELLexerLBRACKET, gen.CELLexerLBRACE:
				depth++
			case gen.CELLexerRPAREN, gen.CELLexerRPRACKET, gen.CELLexerRBRACE:
				depth--
				token.Depth = depth
			}
			if !yield(token) {
				return
			}
		}
	}
}
