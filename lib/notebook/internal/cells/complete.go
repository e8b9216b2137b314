package cells

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// Complete lists the names that can replace typed, the start of a name that lies before the cursor.
// The cursor is before a byte of the source.
func (e *Editor) Complete(ctx context.Context, source string, cursor int) (typed string, names []string, err error) {
	typed = source[len(strings.TrimRightFunc(source[:cursor], isNamePart)):cursor]
	// With a letter at the cursor, there is a name to parse even just after a dot.
	d, err := e.check(ctx, source[:cursor]+"x"+source[cursor:], cursor+1)
	if d == nil {
		return typed, nil, err
	}
	d.around = slices.DeleteFunc(d.around, func(node ast.Node) bool { return node.Pos() == d.cursor })
	if len(d.around) < 3 {
		return typed, nil, nil
	}
	name, ok := d.around[0].(*ast.Ident)
	if !ok {
		return typed, nil, nil // The cursor is in a string or a comment.
	}
	if selector, ok := d.around[1].(*ast.SelectorExpr); ok && selector.Sel == name {
		names = d.members(selector.X)
	} else {
		names = slices.Concat(d.keys(), d.visible())
		if typed != "" {
			names = slices.AppendSeq(names, maps.Keys(e.packages.paths))
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return name == "_" || name == typed+"x" || !strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed))
	})
	slices.Sort(names)
	return typed, slices.Compact(names), nil
}

// visible lists the names that are in scope at the cursor.
func (d *draft) visible() (names []string) {
	inner := d.scope()
	for scope := inner; scope != nil; scope = scope.Parent() {
		for _, name := range scope.Names() {
			if _, object := inner.LookupParent(name, d.cursor); object != nil {
				names = append(names, name)
			}
		}
	}
	return names
}

func (d *draft) scope() *types.Scope {
	if scope := d.main.Scope().Innermost(d.cursor - 1); scope != nil {
		return scope
	}
	return d.main.Scope()
}

// keys lists the fields of the struct in whose literal the cursor may be starting one.
func (d *draft) keys() (names []string) {
	parent := d.around[1]
	if pair, ok := parent.(*ast.KeyValueExpr); ok && pair.Key == d.around[0] {
		parent = d.around[2]
	}
	if literal, ok := parent.(*ast.CompositeLit); ok {
		for _, field := range fieldsOf(d.info.TypeOf(literal)) {
			if d.mayUse(field) {
				names = append(names, field.Name())
			}
		}
	}
	return names
}

// members lists what can follow an expression and a dot.
func (d *draft) members(x ast.Expr) (names []string) {
	if name, ok := x.(*ast.Ident); ok {
		_, object := d.scope().LookupParent(name.Name, d.cursor)
		if imported, ok := object.(*types.PkgName); ok {
			return slices.DeleteFunc(imported.Imported().Scope().Names(), func(name string) bool { return !token.IsExported(name) })
		}
	}
	owner := d.info.TypeOf(x)
	if owner == nil {
		return nil
	}
	if _, isPointer := owner.Underlying().(*types.Pointer); !isPointer && !types.IsInterface(owner) {
		owner = types.NewPointer(owner) // A variable has the methods of its address too.
	}
	for method := range types.NewMethodSet(owner).Methods() {
		if d.mayUse(method.Obj()) {
			names = append(names, method.Obj().Name())
		}
	}
	seen := map[*types.Var]bool{}
	for fields := fieldsOf(owner); len(fields) > 0; fields = fields[1:] {
		field := fields[0]
		if d.mayUse(field) {
			names = append(names, field.Name())
		}
		if field.Embedded() && !seen[field] {
			seen[field] = true
			fields = append(fields, fieldsOf(field.Type())...)
		}
	}
	return names
}

func (d *draft) mayUse(member types.Object) bool { return member.Exported() || member.Pkg() == d.main }

// fieldsOf lists the fields of a struct, or of the struct that a pointer leads to.
func fieldsOf(t types.Type) []*types.Var {
	if t == nil {
		return nil
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		return slices.Collect(fields.Fields())
	}
	return nil
}
