package policy

import (
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"

	"github.com/reentry/reentry/spec/expr"
	"github.com/reentry/reentry/spec/source"
)

// Compile implements expr.Compiler in the scope of the file so far.
func (p *parser) Compile(text source.Text, want *cel.Type) *expr.Expr {
	if known := eventOnly.find(text.String()); known != nil && (want == nil || expr.Assignable(want, known.Type)) {
		return known.At(text)
	}
	compiled := p.scope.Compile(text, want)
	if compiled != nil && namesOnlyEvent(compiled) {
		eventOnly.keep(text.String(), compiled.At(source.Text{}))
	}
	return compiled
}

// namesOnlyEvent counts the variable of a loop as a name, since another file may have a fact that is called so.
func namesOnlyEvent(e *expr.Expr) bool {
	return !slices.ContainsFunc(e.Reads, func(name string) bool { return !strings.HasPrefix(name, "event.") }) && !e.HasLoop()
}

// eventOnly holds expressions that name nothing but the event. They mean the same in every
// file, most files repeat some, and compiling is most of the time that a short check takes.
var eventOnly = expressions{byText: map[string]*expr.Expr{}}

type expressions struct {
	mutex  sync.Mutex
	byText map[string]*expr.Expr
}

func (e *expressions) find(text string) *expr.Expr {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.byText[text]
}

func (e *expressions) keep(text string, compiled *expr.Expr) {
	const mostKept = 256
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if len(e.byText) < mostKept {
		e.byText[text] = compiled
	}
}
