package cells

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Program is the main.go that GoNB wrote for one cell.
//
// GoNB has a table from that file's lines to the cells', but it loses the lines of all functions and has no columns.
// So each piece of the file is looked up by its text, which GoNB copies exactly.
type Program struct {
	cell    *Cell
	earlier []*Cell // newest first
	text    string
	pieces  []piece
}

// Program reads the text of main.go, while a cell is being run.
func (h *History) Program(c *Cell, text string) *Program {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	p := &Program{cell: c, earlier: slices.Clone(h.compiled), text: text}
	slices.Reverse(p.earlier)
	if file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution); err == nil {
		p.pieces = piecesOf(file, text)
	}
	return p
}

// A piece is a part of a declaration that GoNB does not rearrange.
type piece struct {
	owner string // the declaration's name
	text  string
	start int
}

func piecesOf(file *ast.File, text string) (pieces []piece) {
	add := func(owner string, from, to token.Pos) {
		pieces = append(pieces, piece{owner, text[offset(file, from):offset(file, to)], offset(file, from)})
	}
	for _, node := range file.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if isInit(nameOf(node)) { // GoNB renames it.
				add("init", node.Type.Params.Pos(), node.End())
			} else {
				add(nameOf(node), node.Pos(), node.End())
			}
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.ImportSpec:
					add("import", spec.Path.Pos(), spec.End())
				case *ast.TypeSpec:
					add(spec.Name.Name, spec.Pos(), spec.End())
				case *ast.ValueSpec:
					for i, name := range spec.Names {
						add(name.Name, name.Pos(), name.End())
						if spec.Type != nil {
							add(name.Name, spec.Type.Pos(), spec.Type.End())
						}
						if i < len(spec.Values) {
							add(name.Name, spec.Values[i].Pos(), spec.Values[i].End())
						}
					}
				}
			}
		}
	}
	return pieces
}

// position matches a place in main.go, as the compiler, the runtime and our libraries write one.
var position = regexp.MustCompile(`(^|[\s("'])(?:\S*/gonb_[0-9a-f]{8}/|\./)?main(?:_test)?\.go:(\d+)(?::(\d+))?`)

// locate finds the place in a cell for a match of position.
func (p *Program) locate(match []string) (place, bool) {
	line, _ := strconv.Atoi(match[2])
	column, _ := strconv.Atoi(match[3])
	lines := strings.SplitAfter(p.text, "\n")
	if line < 1 || line > len(lines) {
		return place{}, false
	}
	start := len(strings.Join(lines[:line-1], ""))
	at := start + max(column-1, 0)
	end := start + len(lines[line-1])

	for _, wanted := range p.pieces {
		if wanted.start+len(wanted.text) <= at || wanted.start >= end {
			continue
		}
		for _, c := range slices.Concat([]*Cell{p.cell}, p.earlier) {
			if c.fault != nil {
				continue
			}
			for _, own := range piecesOf(c.file, c.text) {
				if own.owner == wanted.owner && own.text == wanted.text {
					return c.place(own.start + max(at-wanted.start, 0)), true
				}
			}
		}
	}
	return place{}, false
}

// MentionsMain reports whether some text may need [Program.Rename].
func MentionsMain(text string) bool { return position.MatchString(text) }

// Rename replaces each place in main.go that some text names with its cell and line.
func (p *Program) Rename(text string) string {
	return position.ReplaceAllStringFunc(text, func(name string) string {
		match := position.FindStringSubmatch(name)
		if at, found := p.locate(match); found {
			return match[1] + at.String()
		}
		return name
	})
}
