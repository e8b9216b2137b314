package cells

import (
	"context"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// An Editor answers questions about the cell that is being typed, one at a time.
//
// GoNB would ask gopls, after having it open every file of Trellis, and gives up after some seconds. Here go/types
// checks the notebook's own declarations and no others, which takes little time and does not wait for a running cell.
type Editor struct {
	history   *History
	packages  *packages
	positions *token.FileSet
	importer  types.Importer
}

// NewEditor makes the editor for cells that are built in dir. patterns are those of "go list", and name the packages
// that cells can use without importing them.
func NewEditor(history *History, dir string, patterns ...string) *Editor {
	e := &Editor{
		history:   history,
		packages:  &packages{dir: dir, patterns: patterns, exports: map[string]string{}},
		positions: token.NewFileSet(),
	}
	e.importer = importer.ForCompiler(e.positions, "gc", e.packages.open)
	return e
}

// A draft is an unfinished cell, with the types of all that makes sense in it.
type draft struct {
	main   *types.Package
	info   *types.Info
	cursor token.Pos
	around []ast.Node // the nodes that hold the cursor, innermost first
}

// check finds the types in a cell, with the cursor before a byte of its source. It gives nil where that is not in Go.
func (e *Editor) check(ctx context.Context, source string, cursor int) (*draft, error) {
	c := Read(source, 0, "")
	at, inGo := c.offsetOf(cursor)
	if !inGo {
		return nil, nil
	}
	if err := e.packages.findPaths(ctx); err != nil {
		return nil, err
	}
	imports, declarations := e.history.sources(c)
	// Where both declare a name, the checker keeps the first, and that is the cell's.
	files := []*ast.File{e.parse(c.text), e.parse("package main\n" + declarations)}
	defer e.forget(files)
	if err := e.addImports(ctx, files, imports); err != nil {
		return nil, err
	}
	d := &draft{
		info:   &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
		cursor: files[0].FileStart + token.Pos(at),
	}
	checker := types.Config{Importer: e.importer, Error: func(error) {}} // A draft is full of errors.
	d.main, _ = checker.Check("main", e.positions, files, d.info)
	for node := range ast.Preorder(files[0]) {
		if node.Pos() <= d.cursor && d.cursor <= node.End() {
			d.around = append(d.around, node)
		}
	}
	slices.Reverse(d.around)
	return d, nil
}

func (e *Editor) parse(text string) *ast.File {
	file, _ := parser.ParseFile(e.positions, "", text, parser.AllErrors)
	return file
}

func (e *Editor) forget(files []*ast.File) {
	for _, file := range files {
		e.positions.RemoveFile(e.positions.File(file.FileStart))
	}
}

// addImports gives the files the imports of earlier cells, and those that goimports would add.
func (e *Editor) addImports(ctx context.Context, files []*ast.File, earlier map[string]*ast.ImportSpec) error {
	imports := maps.Clone(earlier)
	for _, spec := range files[0].Imports {
		imports[importName(spec)] = spec
	}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			selector, ok := node.(*ast.SelectorExpr)
			if !ok {
				continue
			}
			name, ok := selector.X.(*ast.Ident)
			if !ok || name.Obj != nil || imports[name.Name] != nil || files[1].Scope.Lookup(name.Name) != nil {
				continue
			}
			if path, known := e.packages.paths[name.Name]; known {
				imports[name.Name] = &ast.ImportSpec{Path: &ast.BasicLit{Value: strconv.Quote(path)}}
			}
		}
	}
	paths := map[string]bool{}
	group := &ast.GenDecl{Tok: token.IMPORT}
	for _, spec := range imports {
		paths[importPath(spec)] = true
		// The copy has no position, since the original's is in another file.
		copied := &ast.ImportSpec{Path: &ast.BasicLit{Kind: token.STRING, Value: spec.Path.Value}}
		if spec.Name != nil {
			copied.Name = ast.NewIdent(spec.Name.Name)
		}
		group.Specs = append(group.Specs, copied)
	}
	for _, file := range files {
		file.Decls = append([]ast.Decl{group}, file.Decls...)
	}
	return e.packages.findExports(ctx, paths)
}

// sources gives the imports, and the declarations that a cell does not replace.
func (h *History) sources(c *Cell) (imports map[string]*ast.ImportSpec, declarations string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	replaced := c.names()
	sources := map[string]bool{} // Several names may share one.
	for name, d := range h.declared {
		if !slices.Contains(replaced, name) {
			sources[d.source()] = true
		}
	}
	return maps.Clone(h.imports), strings.Join(slices.Sorted(maps.Keys(sources)), "\n")
}

// offsetOf finds a byte of the cell's source in its text, if it is on a line of Go.
func (c *Cell) offsetOf(cursor int) (at int, inGo bool) {
	before := c.Source()[:cursor]
	line := strings.Count(before, "\n")
	column := len(before) - strings.LastIndex(before, "\n") - 1
	for i, written := range strings.Split(c.text, "\n")[:len(c.origins)] {
		if i >= 2 && c.origins[i] == line && written == c.lines[line] {
			return at + column, true
		}
		at += len(written) + 1
	}
	return 0, false
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
