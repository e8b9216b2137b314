package cells

import (
	"go/ast"
	"go/token"
	"regexp"
	"strings"
)

// A declaration is a function, a method, a type, a variable or a constant. A method's name is "Type.method".
type declaration struct {
	name string
	cell *Cell
	node ast.Node     // a function, or one spec of a group
	kind *ast.GenDecl // that group
}

// declarations lists what later cells can use.
func (c *Cell) declarations() (all []declaration) {
	for _, node := range c.file.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if name := nameOf(node); name != "main" {
				all = append(all, declaration{name, c, node, nil})
			}
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				for _, name := range namesOf(spec) {
					if name.Name != "_" {
						all = append(all, declaration{name.Name, c, spec, node})
					}
				}
			}
		}
	}
	return all
}

func namesOf(spec ast.Spec) []*ast.Ident {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}
	case *ast.ValueSpec:
		return spec.Names
	}
	return nil
}

func nameOf(function *ast.FuncDecl) string {
	if function.Recv != nil && len(function.Recv.List) > 0 {
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				return receiver.Name + "." + function.Name.Name
			}
		}
	}
	return function.Name.Name
}

// isInit knows GoNB's rule that init_anything is an init function too.
func isInit(name string) bool { return name == "init" || strings.HasPrefix(name, "init_") }

var declaringLine = regexp.MustCompile(`(?m)^(?:func|type) +(?:\((?:\w+ +)?\*?(\w+)[^)]*\) *)?(\w+)`)

// names lists what the cell means to declare, even where a syntax error hides that from the parser.
func (c *Cell) names() (names []string) {
	for _, d := range c.declarations() {
		names = append(names, d.name)
	}
	if c.fault != nil {
		for _, match := range declaringLine.FindAllStringSubmatch(c.text, -1) {
			if match[2] != "main" {
				names = append(names, strings.TrimPrefix(match[1]+"."+match[2], "."))
			}
		}
	}
	return names
}

// uses lists the names in a declaration that are not its own parameters and variables.
func (d declaration) uses() (names []string) {
	var visit func(node ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(node.X, visit)
			return false
		case *ast.Ident:
			if node.Obj == nil || node.Obj == d.cell.file.Scope.Lookup(node.Name) {
				names = append(names, node.Name)
			}
		}
		return true
	}
	if function, ok := d.node.(*ast.FuncDecl); ok && function.Recv != nil && function.Body != nil {
		// A method's own name is not a use of the function of that name.
		ast.Inspect(function.Type, visit)
		ast.Inspect(function.Body, visit)
	} else {
		ast.Inspect(d.node, visit)
	}
	return names
}

// source is the declaration as Go that can stand alone. A constant brings its group, for iota's sake.
func (d declaration) source() string {
	switch {
	case d.kind == nil:
		return d.cell.sourceOf(d.node)
	case d.kind.Tok == token.CONST:
		return d.cell.sourceOf(d.kind)
	}
	return d.kind.Tok.String() + " " + d.cell.sourceOf(d.node)
}

func (c *Cell) sourceOf(node ast.Node) string {
	return c.text[offset(c.file, node.Pos()):offset(c.file, node.End())]
}
