// Package program turns a notebook's cells into Go packages, without Jupyter.
//
// It reads cells as the GoNB kernel does: declarations last, a later one replaces an earlier one of the same name, and
// what follows a %% line is a cell's own. Each exercise then gets a package with only the declarations that its check
// reaches, so that a fault elsewhere in the notebook does not touch it.
package program

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A Scope is what some cells declare.
type Scope struct {
	declarations map[string]*declaration // a method is under "Type.method"
	imports      map[string]string       // paths by name
	Faults       []error                 // one for each cell that does not parse
}

type declaration struct {
	text       string
	file       string // such as "cell-7"
	line       int
	names      []string // that it uses and does not declare
	qualifiers []string // those of them that stand before a dot, and so may be packages
	starts     bool     // it runs when the program starts
	fault      error    // its cell does not parse
}

var (
	mainLine    = regexp.MustCompile(`(?m)^(//gonb:)?(%%([ \t\r].*)?|%main.*)$`)
	kernelLine  = regexp.MustCompile(`(?m)^([%!].+|package .*)$`)
	otherKind   = regexp.MustCompile(`^%%\w`) // such as %%bash
	declaredBy  = regexp.MustCompile(`(?m)^(?:func|type|var|const) +(\w+)`)
	majorSuffix = regexp.MustCompile(`/v\d+$`)
)

// Split parts a cell's source at its %% line. Lines that speak to the kernel or the shell are left empty.
func Split(source string) (declarations, main string) {
	if otherKind.MatchString(source) {
		return "", ""
	}
	if at := mainLine.FindStringIndex(source); at != nil {
		source, main = source[:at[0]], source[at[1]:]
	}
	return kernelLine.ReplaceAllString(source, ""), kernelLine.ReplaceAllString(main, "")
}

// Read gathers the declarations of cells. Messages call the i-th of them label-i, counting from 1.
func Read(label string, cells []string) Scope {
	s := Scope{declarations: map[string]*declaration{}, imports: map[string]string{}}
	for i, cell := range cells {
		source, _ := Split(cell)
		if err := s.add(fmt.Sprint(label, "-", i+1), source); err != nil {
			s.Faults = append(s.Faults, err)
			for _, match := range declaredBy.FindAllStringSubmatch(source, -1) {
				s.declarations[match[1]] = &declaration{fault: err}
			}
		}
	}
	return s
}

// Import is the path of the package that the cells import under a name, or "".
func (s Scope) Import(name string) string { return s.imports[name] }

func (s Scope) add(name, source string) error {
	source = "package main;" + source
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, 0)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return fmt.Errorf("%s:%d: syntax error: %s", name, list[0].Pos.Line, list[0].Msg)
	} else if err != nil {
		return err
	}
	declare := func(keyword string, node ast.Node, starts bool, names ...string) {
		from, to := positions.PositionFor(node.Pos(), false), positions.PositionFor(node.End(), false)
		d := &declaration{text: keyword + source[from.Offset:to.Offset], file: name, line: from.Line, starts: starts}
		d.findUses(file, node)
		for _, name := range names {
			s.declarations[name] = d
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			declare("", decl, isInit(functionKey(decl)), functionKey(decl))
		case *ast.GenDecl:
			var constants []string // They stay in their block, for iota's sake.
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.ImportSpec:
					s.addImport(spec)
				case *ast.TypeSpec:
					declare("type ", spec, false, spec.Name.Name)
				case *ast.ValueSpec:
					if decl.Tok == token.VAR {
						declare("var ", spec, true, namesOf(spec)...)
					} else {
						constants = append(constants, namesOf(spec)...)
					}
				}
			}
			declare("", decl, false, constants...)
		}
	}
	return nil
}

func (s Scope) addImport(spec *ast.ImportSpec) {
	importPath, _ := strconv.Unquote(spec.Path.Value)
	name := packageName(importPath)
	if spec.Name != nil {
		name = spec.Name.Name
	}
	s.imports[name] = importPath
}

func packageName(importPath string) string {
	return path.Base(majorSuffix.ReplaceAllString(importPath, ""))
}

// isInit knows GoNB's rule that init_anything is an init function too.
func isInit(name string) bool { return name == "init" || strings.HasPrefix(name, "init_") }

func namesOf(spec *ast.ValueSpec) (names []string) {
	for _, name := range spec.Names {
		if name.Name != "_" {
			names = append(names, name.Name)
		}
	}
	return names
}

func functionKey(f *ast.FuncDecl) string {
	if f.Recv != nil && len(f.Recv.List) > 0 {
		for node := range ast.Preorder(f.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				return receiver.Name + "." + f.Name.Name
			}
		}
	}
	return f.Name.Name
}

// findUses relies on the parser's own resolution of names, which unlike go/types works on code with errors in it.
// That takes a field's name in a composite literal for a use, which at worst brings in a needless declaration.
func (d *declaration) findUses(file *ast.File, root ast.Node) {
	free := func(name *ast.Ident) bool { return name.Obj == nil || name.Obj == file.Scope.Lookup(name.Name) }
	var visit func(node ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if name, ok := node.X.(*ast.Ident); ok && free(name) {
				d.qualifiers = append(d.qualifiers, name.Name)
			}
			ast.Inspect(node.X, visit)
			return false
		case *ast.Ident:
			if free(node) {
				d.names = append(d.names, node.Name)
			}
		}
		return true
	}
	ast.Inspect(root, visit)
}
