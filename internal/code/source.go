package code

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// A declaration is one of a package's types, functions, methods, variables or constants.
type declaration struct {
	node    ast.Node
	imports map[string]string // of its file: the paths, by name
}

// A source is a package's declarations, by name. A type's methods are under its name.
type source map[string][]declaration

func readPackage(folder string, built time.Time) (s source, ok bool) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, false
	}
	s = source{}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		info, err := entry.Info()
		if err != nil || info.ModTime().After(built) {
			return nil, false
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, entry.Name()), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, false
		}
		s.add(file)
	}
	s.addAssignments()
	return s, true
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// importsOf gives a file's imports by name. One whose name cannot be told gets a name that starts with a dot.
func importsOf(file *ast.File) map[string]string {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		name := path.Base(majorVersion.ReplaceAllString(imported, ""))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if !token.IsIdentifier(name) || imported == "embed" {
			name = "." + imported
		}
		imports[name] = imported
	}
	return imports
}

func (s source) add(file *ast.File) {
	imports := importsOf(file)
	declare := func(name string, node ast.Node) {
		if name != "_" {
			s[name] = append(s[name], declaration{node, imports})
		}
	}
	for _, node := range file.Decls {
		switch d := node.(type) {
		case *ast.FuncDecl:
			name := d.Name.Name
			if d.Recv != nil {
				name = identifiers(d.Recv.List[0].Type)[0]
			}
			declare(name, d)
		case *ast.GenDecl:
			// A notebook's kernel gathers the variables of all cells in one group, so each is taken alone.
			for _, spec := range d.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					declare(spec.Name.Name, spec)
				case *ast.ValueSpec:
					var value ast.Node = spec
					if d.Tok == token.CONST && (spec.Values == nil || slices.Contains(identifiers(spec), "iota")) {
						value = d
					}
					for _, name := range spec.Names {
						declare(name.Name, value)
					}
				}
			}
		}
	}
}

// addAssignments counts a function that assigns to one of the package's variables among that variable's declarations.
func (s source) addAssignments() {
	var functions []declaration
	for _, name := range slices.Sorted(maps.Keys(s)) {
		for _, d := range s[name] {
			if _, ok := d.node.(*ast.FuncDecl); ok {
				functions = append(functions, d)
			}
		}
	}
	for _, function := range functions {
		for _, name := range assigned(function.node) {
			if s[name] == nil {
				continue
			}
			if _, isVariable := s[name][0].node.(*ast.ValueSpec); isVariable {
				s[name] = append(s[name], function)
			}
		}
	}
}

// assigned lists the names whose values a function may change: x in x = 1, x.y[i]++ and &x.
func assigned(function ast.Node) (names []string) {
	var targets []ast.Expr
	for node := range ast.Preorder(function) {
		switch n := node.(type) {
		case *ast.AssignStmt:
			if n.Tok != token.DEFINE {
				targets = append(targets, n.Lhs...)
			}
		case *ast.IncDecStmt:
			targets = append(targets, n.X)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				targets = append(targets, n.X)
			}
		}
	}
	for _, target := range targets {
		if used := identifiers(target); used != nil {
			names = append(names, used[0])
		}
	}
	return names
}

func identifiers(node ast.Node) (names []string) {
	for n := range ast.Preorder(node) {
		if identifier, ok := n.(*ast.Ident); ok {
			names = append(names, identifier.Name)
		}
	}
	return names
}

// write writes the declarations that a name reaches. It reports false if they use code whose version is not known.
func (s source) write(w io.Writer, name string) bool {
	if s[name] == nil {
		return false
	}
	seen := map[string]bool{name: true}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		for _, d := range s[queue[0]] {
			used := identifiers(d.node)
			if printer.Fprint(w, token.NewFileSet(), d.node) != nil || !writeVersions(w, d.imports, used) {
				return false
			}
			for _, other := range used {
				if !seen[other] && other != "main" {
					seen[other] = true
					queue = append(queue, other)
				}
			}
		}
	}
	return true
}

// writeVersions writes the version of each imported package that is used, and reports whether each has one.
func writeVersions(w io.Writer, imports map[string]string, used []string) bool {
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		if slices.Contains(used, name) || strings.HasPrefix(name, ".") {
			version, known := versionOf(imports[name])
			if !known {
				return false
			}
			fmt.Fprintln(w, imports[name], version)
		}
	}
	return true
}

// trellisPath starts the paths of Trellis's own packages, which the store watches in any case.
var trellisPath = strings.TrimSuffix(reflect.TypeFor[declaration]().PkgPath(), "internal/code")

func versionOf(imported string) (version string, known bool) {
	build, ok := debug.ReadBuildInfo()
	within := func(module string) bool { return strings.HasPrefix(imported+"/", module+"/") }
	switch first, _, _ := strings.Cut(imported, "/"); {
	case strings.HasPrefix(imported, trellisPath+"lib/") || imported == trellisPath+"data":
		return "", true
	case imported == "embed" || imported == "C": // What they bring in is named in comments.
		return "", false
	case !ok || within(build.Main.Path):
		return "", false
	case !strings.Contains(first, "."): // It is in the standard library, unless a module says otherwise.
		known = true
	}
	for _, module := range build.Deps { // They are sorted, so the innermost comes last.
		if within(module.Path) {
			version = module.Version
			known = module.Sum != ""
		}
	}
	return version, known
}
