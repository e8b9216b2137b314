package cli

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/trellis/trellis/lib/preset"
)

const (
	module  = "github.com/trellis/trellis"
	apiFile = "../../api.txt"
)

var update = flag.Bool("update", false, "add what is new to api.txt, and rewrite docs/presets.md")

// library has the types of the packages that another module can use.
var library = sync.OnceValue(func() (public []*types.Package) {
	for _, p := range must(packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, module, module+"/data", module+"/experiments", module+"/lib/...")) {
		if len(p.Errors) > 0 {
			panic(p.Errors[0])
		}
		if !strings.Contains(p.PkgPath, "/internal/") {
			public = append(public, p.Types)
		}
	}
	return public
})

// TestProgramsKeepWorking fails if a line of api.txt no longer holds. -update adds lines, and never removes one.
func TestProgramsKeepWorking(t *testing.T) {
	now := commandLines(rootCommand())
	for _, p := range library() {
		for _, name := range p.Scope().Names() {
			for _, line := range declared(p.Scope().Lookup(name)) {
				now = append(now, strings.TrimPrefix(p.Path(), module+"/")+": "+line)
			}
		}
	}
	for _, p := range preset.List() {
		now = append(now, "preset "+p.Name)
		for _, s := range p.Settings {
			for _, choice := range append([]string{""}, s.Choices...) {
				now = append(now, "setting "+p.Family+" "+s.Key+"="+choice)
			}
		}
	}
	recorded := strings.FieldsFunc(string(must(os.ReadFile(apiFile))), func(r rune) bool { return r == '\n' })
	for _, line := range recorded {
		if !slices.Contains(now, line) {
			t.Errorf("this breaks programs that use %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(recorded, now))))
	if *update {
		must(0, os.WriteFile(apiFile, []byte(strings.Join(all, "\n")+"\n"), 0o600))
	} else if len(all) > len(recorded) {
		t.Errorf("api.txt lacks %d lines: if they are to be kept for good, run make update", len(all)-len(recorded))
	}
}

func commandLines(cmd *cobra.Command) []string {
	lines := []string{"command " + cmd.CommandPath()}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s --%s -%s", lines[0], f.Name, f.Shorthand), " -"))
		}
	})
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			lines = append(lines, commandLines(sub)...)
		}
	}
	return lines
}

// declared has a line for each thing about an exported name that a program can rely on. A struct may gain fields and
// methods, so each has a line. An interface may not, so it has one line for all.
func declared(object types.Object) (lines []string) {
	if !object.Exported() {
		return nil
	}
	name := object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{"const " + name + " " + spell(object.Type())}
	case *types.Var:
		return []string{"var " + name + " " + spell(object.Type())}
	case *types.Func:
		return []string{"func " + name + " " + spell(object.Type())}
	}
	switch kind := object.Type().Underlying().(type) {
	case *types.Interface:
		for method := range kind.Methods() {
			lines = append(lines, method.Name()+spell(method.Type()))
		}
		return []string{"type " + name + " interface { " + strings.Join(lines, "; ") + " }"}
	case *types.Struct:
		lines = append(lines, "type "+name+" struct")
		for i := range kind.NumFields() {
			if field := kind.Field(i); field.Exported() {
				lines = append(lines, "field "+name+"."+field.Name()+" "+spell(field.Type()))
				if key, _, _ := strings.Cut(reflect.StructTag(kind.Tag(i)).Get("json"), ","); key != "" {
					lines[len(lines)-1] += " json:" + key
				}
			}
		}
	default:
		lines = append(lines, "type "+name+" "+spell(kind))
	}
	onValue := types.NewMethodSet(object.Type())
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if m := method.Obj(); m.Exported() && onValue.Lookup(m.Pkg(), m.Name()) != nil {
			lines = append(lines, "method "+name+"."+m.Name()+spell(m.Type()))
		} else if m.Exported() {
			lines = append(lines, "method *"+name+"."+m.Name()+spell(m.Type()))
		}
	}
	return lines
}

// spell writes a type. It leaves out the names of a function's parameters, which no caller depends on.
func spell(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		var parts []string
		for v := range tuple.Variables() {
			parts = append(parts, spell(v.Type()))
		}
		return strings.Join(parts, ", ")
	}
	parameters := list(signature.Params())
	if signature.Variadic() {
		parameters += "..."
	}
	return "(" + parameters + ") (" + list(signature.Results()) + ")"
}
