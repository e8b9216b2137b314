package classroom

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/trellis/trellis/lib/classroom/internal/program"
	"github.com/trellis/trellis/lib/notebook"
)

const longestCompile = 3 * time.Minute

// A workspace is a temporary Go module beside the clone of Trellis, in which submissions are compiled.
type workspace struct{ dir string }

// newWorkspace also compiles the packages that submissions will import.
func newWorkspace(ctx context.Context, imports []string) (w workspace, err error) {
	checkout, err := notebook.Checkout()
	if err != nil {
		return w, err
	}
	if w.dir, err = os.MkdirTemp("", "trellis-grade"); err != nil {
		return w, err
	}
	err = os.Chmod(w.dir, 0o711) // Another user may run the programs in it, but not list them.
	for _, args := range [][]string{{"mod", "init", "submission"}, {"work", "init", ".", checkout}, append([]string{"build", "--"}, imports...)} {
		if err == nil {
			_, err = runGo(ctx, w.dir, args...)
		}
	}
	if err != nil {
		_ = os.RemoveAll(w.dir)
		return w, fmt.Errorf("cannot compile the checks: %w", err)
	}
	return w, nil
}

// runGo builds as the kernel does, and so shares its build cache. Its error is what Go complained of.
func runGo(ctx context.Context, dir string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir = dir
	command.Env = append(command.Environ(), "GOFLAGS=-ldflags=-s -buildvcs=false", "GOWORK=")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return out, cmp.Or(ctx.Err(), err)
}

// A build is one exercise of one submission. Compiling gives it either an executable or a complaint.
type build struct {
	program.Package
	exercise              int
	executable, complaint string
}

// name is that of its package's folder, and the argument that makes its executable run it.
func (b *build) name() string { return fmt.Sprint("exercise", b.exercise) }

// compile compiles each exercise as a package, and links those that compile into one program. One in which the
// student's code runs at start-up gets a program to itself. The caller deletes the folder that it returns.
func (w workspace) compile(ctx context.Context, builds []*build) (dir string, err error) {
	if dir, err = os.MkdirTemp(w.dir, "notebook"); err != nil || len(builds) == 0 {
		return dir, err
	}
	if err := os.Chmod(dir, 0o711); err != nil {
		return dir, err
	}
	for _, b := range builds {
		if err := writePrivate(filepath.Join(dir, b.name()), b.Files); err != nil {
			return dir, err
		}
	}
	limited, cancel := context.WithTimeout(ctx, longestCompile)
	defer cancel()
	listing, err := runGo(limited, dir, "list", "-e", "-export", "-json=ImportPath,Error", "./...")
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		for _, b := range builds {
			b.complaint = fmt.Sprint("The compiler was stopped after ", longestCompile)
		}
		return dir, nil
	} else if err != nil {
		return dir, err
	}
	complaints := map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var listed struct {
			ImportPath string
			Error      struct{ Err string }
		}
		if err := decoder.Decode(&listed); err != nil {
			return dir, err
		}
		complaints[path.Base(listed.ImportPath)] = listed.Error.Err
	}

	groups := [][]*build{nil}
	for _, b := range builds {
		switch b.complaint = complaints[b.name()]; {
		case b.complaint != "":
		case b.Starts:
			groups = append(groups, []*build{b})
		default:
			groups[0] = append(groups[0], b)
		}
	}
	for _, group := range slices.DeleteFunc(groups, func(g []*build) bool { return len(g) == 0 }) {
		if err := link(limited, dir, group); err != nil {
			return dir, err
		}
	}
	return dir, ctx.Err()
}

func link(ctx context.Context, dir string, group []*build) error {
	var imports, cases strings.Builder
	for _, b := range group {
		fmt.Fprintf(&imports, "import %s %q\n", b.name(), path.Join("submission", filepath.Base(dir), b.name()))
		fmt.Fprintf(&cases, "case %q:\n%s.%s()\n", b.name(), b.name(), program.Entry)
	}
	main := fmt.Sprintf("package main\nimport \"os\"\n%sfunc main() {\nswitch os.Args[1] {\n%s}\n}\n", &imports, &cases)
	name := "main-" + group[0].name()
	if err := writePrivate(filepath.Join(dir, name), map[string]string{"main.go": main}); err != nil {
		return err
	}
	executable := filepath.Join(dir, "run-"+group[0].name())
	_, err := runGo(ctx, dir, "build", "-o", executable, "./"+name)
	for _, b := range group {
		if b.executable = executable; err != nil {
			b.complaint = err.Error()
		}
	}
	if err != nil {
		return nil //nolint:nilerr // What does not link is the student's fault, such as a huge array.
	}
	return os.Chmod(executable, 0o711)
}

func writePrivate(dir string, files map[string]string) error {
	err := os.Mkdir(dir, 0o700)
	for name, content := range files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return err
}

var (
	position    = regexp.MustCompile(`(?:\S*/)?(cell|handout|check)-(\d+):(\d+)(?::\d+)?`)
	packageLine = regexp.MustCompile(`(?m)^# submission.*\n`)
)

// readable rewrites the positions in a compiler's message as cells and lines.
func readable(message string) string {
	return strings.TrimSpace(position.ReplaceAllStringFunc(packageLine.ReplaceAllString(message, ""), func(found string) string {
		at := position.FindStringSubmatch(found)
		switch at[1] {
		case "check":
			return "where the check calls your code"
		case "handout":
			return fmt.Sprintf("cell %s of the handout, line %s", at[2], at[3])
		}
		return fmt.Sprintf("cell %s, line %s", at[2], at[3])
	}))
}
