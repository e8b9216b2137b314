package cells

import (
	"fmt"
	"go/ast"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A History is what a kernel's cells have declared so far. Its methods may be called from any goroutine.
type History struct {
	mutex    sync.Mutex
	compiled []*Cell // oldest first
	declared map[string]declaration
	imports  map[string]*ast.ImportSpec // by name
	broken   map[string]*Cell           // names whose latest version did not compile; GoNB still has the one before
}

// NewHistory is the history of a kernel that has just started.
func NewHistory() *History {
	return &History{declared: map[string]declaration{}, imports: map[string]*ast.ImportSpec{}, broken: map[string]*Cell{}}
}

// Begin follows the commands with which a cell drops declarations. GoNB obeys them before it compiles the cell.
func (h *History) Begin(c *Cell) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, words := range c.commands {
		switch {
		case words[0] == "%reset" && len(words) == 1:
			h.compiled = nil
			clear(h.declared)
			clear(h.imports)
			clear(h.broken)
		case words[0] == "%rm" || words[0] == "%remove":
			for _, key := range words[1:] {
				name := strings.ReplaceAll(key, "~", ".") // GoNB calls a method "Type~method".
				delete(h.declared, name)
				delete(h.imports, name)
				delete(h.broken, name)
			}
		}
	}
}

// Accept records that a cell compiled, so that its declarations replace those of the same names.
func (h *History) Accept(c *Cell) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.compiled = append(h.compiled, c)
	maps.DeleteFunc(h.broken, func(_ string, failed *Cell) bool { return c.isRerunOf(failed) })
	for _, d := range c.declarations() {
		h.declared[d.name] = d
		delete(h.broken, d.name)
	}
	for _, spec := range c.file.Imports {
		h.imports[importName(spec)] = spec
	}
}

// Reject records that a cell did not compile. What it declares, or declared when it last ran, is then out of date.
func (h *History) Reject(c *Cell) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, name := range c.names() {
		h.broken[name] = c
	}
	for name, d := range h.declared {
		switch {
		case c.text == d.cell.text: // It was stopped, but had not been edited.
			delete(h.broken, name)
		case c.isRerunOf(d.cell):
			h.broken[name] = c
		}
	}
}

// CheckCurrent returns an error if a cell's main would run code that has since been edited and did not compile.
func (h *History) CheckCurrent(c *Cell) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if c.fault != nil || c.main() == nil || len(h.broken) == 0 {
		return nil
	}
	declared := maps.Clone(h.declared)
	broken := maps.Clone(h.broken)
	maps.DeleteFunc(broken, func(_ string, failed *Cell) bool { return c.isRerunOf(failed) })
	for _, d := range c.declarations() {
		declared[d.name] = d
		delete(broken, d.name)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(declared)), maps.Keys(broken))
	slices.Sort(names)

	queue := declaration{cell: c, node: c.main()}.uses()
	for _, name := range names {
		if d, found := declared[name]; found && isInit(name) && broken[name] == nil {
			queue = append(queue, d.uses()...)
		}
	}
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		for _, name := range names {
			// A type brings its methods.
			if owner, _, _ := strings.Cut(name, "."); owner != queue[0] || seen[name] {
				continue
			}
			seen[name] = true
			if failed := broken[name]; failed != nil {
				return fmt.Errorf("this cell needs %s, from %v, which has not compiled: correct that cell and run it first", name, failed)
			}
			queue = append(queue, declared[name].uses()...)
		}
	}
	return nil
}

// Checked says where the answers are that a cell hands to package check. It is empty for any other cell.
func (h *History) Checked(c *Cell) (lines []string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if c.main() == nil {
		return nil
	}
	used := declaration{cell: c, node: c.main()}.uses()
	if !slices.Contains(used, "check") || h.declared["check"].cell != nil {
		return nil
	}
	slices.Sort(used)
	for _, name := range slices.Compact(used) {
		if d, found := h.declared[name]; found {
			lines = append(lines, fmt.Sprintf("The check used %s, from %v.", name, d.cell.place(offset(d.cell.file, d.node.Pos()))))
		}
	}
	return lines
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// importName is the name under which an import is used, or for one without a name, something that no other has.
func importName(spec *ast.ImportSpec) string {
	switch {
	case spec.Name == nil:
		return path.Base(majorVersion.ReplaceAllString(importPath(spec), ""))
	case spec.Name.Name == "." || spec.Name.Name == "_":
		return spec.Name.Name + "." + importPath(spec)
	}
	return spec.Name.Name
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }
