package program

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	// Entry is the function of an exercise's package that runs its check.
	Entry = "TrellisCheck"
	// Stub marks the declarations of a handout that the student is to finish.
	Stub = `panic("not implemented")`
)

// standard lists the packages that every answer may use. As in the kernel, they need no import line.
var standard = strings.Fields(`bufio bytes cmp container/heap container/list errors fmt io iter log log/slog maps math
	math/big math/bits math/rand/v2 math/rand os reflect slices sort strconv strings sync time unicode unicode/utf8`)

// ErrRefused says that an answer uses a package that it may not.
var ErrRefused = errors.New("an answer may not use")

// A Package is the source of one exercise.
type Package struct {
	Files   map[string]string // by name
	Imports []string
	Starts  bool // some of the student's code runs when the program starts
}

// Assemble makes the package in which the body of check runs against a student's answers. given is what the handout
// declares. The check gets the handout's own version of whatever it reaches, stubs apart, so a student cannot redefine it.
// What the student wrote may use only the standard packages and mayUse.
//
// An error is a syntax error in a cell that is needed, or wraps [ErrRefused].
func Assemble(given, student Scope, check string, mayUse []string) (Package, error) {
	entry := Read("check", []string{"func " + Entry + "() {" + check + "\n}"})
	if len(entry.Faults) > 0 {
		return Package{}, entry.Faults[0]
	}
	a := assembly{given: given, student: student, pinned: map[string]bool{}, seen: map[*declaration]bool{}}
	root := entry.declarations[Entry]
	a.pin(root)
	a.reach(root, true)
	var inits strings.Builder
	for _, name := range a.keys(isInit) {
		if a.reach(a.lookup(name)); name != "init" {
			fmt.Fprintf(&inits, "func init() { %s() }\n", name)
		}
	}

	p := Package{Files: map[string]string{"init.go": "package answer\n" + inits.String()}}
	for _, side := range []struct {
		name         string
		declarations []*declaration
		imports      []Scope
	}{{"given.go", a.trusted, []Scope{given}}, {"student.go", a.written, []Scope{student, given}}} {
		var body strings.Builder
		imports := map[string]string{}
		for _, d := range side.declarations {
			if d.fault != nil {
				return Package{}, d.fault
			}
			written := side.name == "student.go"
			for _, name := range d.qualifiers {
				path := findImport(name, side.imports)
				if declared, _ := a.lookup(name); path == "" || written && declared != nil {
					continue
				}
				if written && !slices.Contains(standard, path) && !slices.Contains(mayUse, path) {
					return Package{}, fmt.Errorf("%s:%d: %w %s", d.file, d.line, ErrRefused, path)
				}
				imports[name] = path
			}
			p.Starts = p.Starts || written && d.starts
			fmt.Fprintf(&body, "//line %s:%d\n%s\n", d.file, d.line, d.text)
		}
		var header strings.Builder
		for _, name := range slices.Sorted(maps.Keys(imports)) {
			fmt.Fprintf(&header, "import %s %q\n", name, imports[name])
			p.Imports = append(p.Imports, imports[name])
		}
		p.Files[side.name] = "package answer\n" + header.String() + body.String()
	}
	return p, nil
}

func findImport(name string, scopes []Scope) (path string) {
	for _, s := range scopes {
		path = cmp.Or(path, s.imports[name])
	}
	if i := slices.IndexFunc(standard, func(path string) bool { return packageName(path) == name }); i >= 0 {
		path = cmp.Or(path, standard[i])
	}
	return path
}

// An assembly collects the declarations that one check reaches.
type assembly struct {
	given, student   Scope
	pinned           map[string]bool
	seen             map[*declaration]bool
	trusted, written []*declaration // from the handout, and by the student
}

// keys lists, in order, the names in either scope that match.
func (a *assembly) keys(match func(string) bool) []string {
	all := slices.Concat(slices.Collect(maps.Keys(a.given.declarations)), slices.Collect(maps.Keys(a.student.declarations)))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(key string) bool { return !match(key) })
}

// withMethods is a name, and the methods of the type of that name.
func (a *assembly) withMethods(name string) []string {
	return a.keys(func(key string) bool { return key == name || strings.HasPrefix(key, name+".") })
}

func (a *assembly) pin(d *declaration) {
	for _, name := range d.names {
		for _, key := range a.withMethods(name) {
			if next := a.given.declarations[key]; next != nil && !a.pinned[key] && !strings.Contains(next.text, Stub) {
				a.pinned[key] = true
				a.pin(next)
			}
		}
	}
}

// lookup finds the version of a declaration that counts, and says whether that is the handout's.
func (a *assembly) lookup(key string) (d *declaration, trusted bool) {
	given, written := a.given.declarations[key], a.student.declarations[key]
	if written == nil || given != nil && (a.pinned[key] || written.text == given.text) {
		return given, true
	}
	return written, false
}

func (a *assembly) reach(d *declaration, trusted bool) {
	if a.seen[d] {
		return
	}
	a.seen[d] = true
	if trusted {
		a.trusted = append(a.trusted, d)
	} else {
		a.written = append(a.written, d)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(d.names))) {
		if trusted && a.given.imports[name] != "" {
			continue
		}
		for _, key := range a.withMethods(name) {
			a.reach(a.lookup(key))
		}
	}
}
