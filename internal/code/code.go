// Package code hashes the source of a user's types, so that the store can tell when one has been edited.
package code

import (
	"crypto/sha256"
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
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// Hash changes whenever the code of one of the types does, or of anything that they use. It is "" for no types.
//
// It reads the declarations that the types reach in their own packages, without comments, so that the rest of a program
// or a notebook may change freely. Where that would not be safe, as when the source is gone or is newer than the program,
// it hashes the whole program.
func Hash(types []reflect.Type) (string, error) {
	if len(types) == 0 {
		return "", nil
	}
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	built, err := os.Stat(executable)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, t := range types {
		if source, ok := readPackage(folderOf(t), built.ModTime()); ok && source.write(hash, t.Name()) {
			continue
		}
		program, err := os.ReadFile(executable)
		return fmt.Sprintf("%x", sha256.Sum256(program)), err
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// folderOf finds where a type's methods were compiled from, or gives "".
func folderOf(t reflect.Type) string {
	for method := range t.Methods() {
		function := runtime.FuncForPC(method.Func.Pointer())
		if file, _ := function.FileLine(function.Entry()); filepath.IsAbs(file) && strings.HasSuffix(file, ".go") {
			return filepath.Dir(file)
		}
	}
	return ""
}

// A declaration is one of a package's types, functions, methods, or groups of constants or variables.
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
	return s, true
}

func (s source) add(file *ast.File) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		name := path.Base(regexp.MustCompile(`/v\d+$`).ReplaceAllString(imported, ""))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name == "." {
			name += imported
		}
		imports[name] = imported
	}
	for _, node := range file.Decls {
		for _, name := range declaredNames(node) {
			s[name] = append(s[name], declaration{node, imports})
		}
	}
}

func declaredNames(node ast.Decl) (names []string) {
	switch d := node.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil {
			return []string{d.Name.Name}
		}
		return identifiers(d.Recv.List[0].Type)[:1]
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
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
