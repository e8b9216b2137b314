package cells

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// packages finds what cells can import, through the go command. It compiles nothing that a cell would not: a package's
// types are read from Go's build cache.
type packages struct {
	dir      string   // where cells are built
	patterns []string // of the packages that need no import line
	goRoot   string
	paths    map[string]string // of those, by name
	exports  map[string]string // the files in the build cache, by import path
}

// list runs "go list", whose format must give two fields with a space between them.
func (p *packages) list(ctx context.Context, format string, args ...string) ([][2]string, error) {
	command := exec.CommandContext(ctx, "go", slices.Concat([]string{"list", "-e", "-f", format}, args)...)
	command.Dir = p.dir
	var complaints strings.Builder
	command.Stderr = &complaints
	listing, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w: %s", err, complaints.String())
	}
	var rows [][2]string
	for line := range strings.Lines(string(listing)) {
		first, second, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		rows = append(rows, [2]string{first, second})
	}
	return rows, nil
}

// findPaths lists the packages that goimports would add to a cell. Of two with one name, it takes the shorter path.
func (p *packages) findPaths(ctx context.Context) error {
	if p.paths != nil {
		return nil
	}
	rows, err := p.list(ctx, "{{.Name}} {{.ImportPath}}", append([]string{"-find"}, p.patterns...)...)
	if err != nil {
		return err
	}
	root, err := p.list(ctx, "{{.Name}} {{.Root}}", "-find", "unsafe")
	if err != nil {
		return err
	}
	p.goRoot = root[0][1]
	p.paths = map[string]string{}
	for _, row := range rows {
		name := row[0]
		path := row[1]
		hidden := name == "" || name == "main" || strings.Contains(path, "internal") || strings.HasPrefix(path, "vendor/")
		if known, found := p.paths[name]; !hidden && (!found || len(path) < len(known)) {
			p.paths[name] = path
		}
	}
	return nil
}

// findExports looks up those of the packages that have not been yet, with all that they import.
func (p *packages) findExports(ctx context.Context, paths map[string]bool) error {
	maps.DeleteFunc(paths, func(path string, _ bool) bool { return p.exports[path] != "" })
	if len(paths) == 0 {
		return nil
	}
	rows, err := p.list(ctx, "{{.ImportPath}} {{.Export}}", slices.AppendSeq([]string{"-export", "-deps", "--"}, maps.Keys(paths))...)
	for _, row := range rows {
		p.exports[row[0]] = row[1]
	}
	return err
}

func (p *packages) open(path string) (io.ReadCloser, error) { return os.Open(p.exports[path]) }
