package cells

import (
	"context"
	"go/ast"
	"go/types"
	"os"
	"strings"
)

// Help describes the name at the cursor, or else the function in whose call the cursor is. It gives the declaration,
// and for a library's name its comment and its file. Where there is no such name it gives "".
func (e *Editor) Help(ctx context.Context, source string, cursor int) (string, error) {
	d, err := e.check(ctx, source, cursor)
	if d == nil {
		return "", err
	}
	for _, node := range d.around {
		if call, ok := node.(*ast.CallExpr); ok {
			node = call.Fun
			if selector, ok := node.(*ast.SelectorExpr); ok {
				node = selector.Sel
			}
		}
		if name, ok := node.(*ast.Ident); ok && d.info.ObjectOf(name) != nil {
			return e.describe(d, d.info.ObjectOf(name)), nil
		}
	}
	return "", nil
}

func (e *Editor) describe(d *draft, object types.Object) string {
	declaration := types.ObjectString(object, func(p *types.Package) string {
		if p == d.main {
			return ""
		}
		return p.Name()
	})
	at := e.positions.Position(object.Pos())
	at.Filename = strings.Replace(at.Filename, "$GOROOT", e.packages.goRoot, 1)
	at.Column = 0
	content, err := os.ReadFile(at.Filename)
	lines := strings.Split(string(content), "\n")
	if err != nil || at.Line > len(lines) {
		return declaration
	}
	return declaration + "\n\n" + commentOn(lines, at.Line-1) + at.String()
}

// commentOn gives the comment above a line, or else the one at its end, and then an empty line.
func commentOn(lines []string, line int) string {
	comment := ""
	for above := line - 1; above >= 0; above-- {
		text, found := strings.CutPrefix(strings.TrimSpace(lines[above]), "//")
		if !found {
			break
		}
		comment = strings.TrimPrefix(text, " ") + "\n" + comment
	}
	if _, text, found := strings.Cut(lines[line], " // "); found && comment == "" {
		comment = text + "\n"
	}
	if comment == "" {
		return ""
	}
	return comment + "\n"
}
