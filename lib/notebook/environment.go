package notebook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/trellis/trellis/internal/cache"
)

const modulePath = "github.com/trellis/trellis"

// An environment is the folder in the cache that holds Jupyter and the kernel's programs.
type environment struct{ dir string }

func findEnvironment() (environment, error) {
	dir, err := cache.Path("lab")
	return environment{dir}, err
}

func (e environment) venv() string   { return filepath.Join(e.dir, "venv") }
func (e environment) python() string { return filepath.Join(e.venv(), "bin", "python") }
func (e environment) tools() string  { return filepath.Join(e.dir, "tools") }

func (e environment) hasTool(name string) bool {
	_, err := exec.LookPath(filepath.Join(e.tools(), name))
	return err == nil
}

// jupyter prepares to run the environment's Python, apart from the user's own Jupyter and Python settings.
// It, and so the kernel, inherits this process's variables, then extra.
func (e environment) jupyter(ctx context.Context, extra []string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, e.python(), append([]string{"-I"}, args...)...)
	command.Env = slices.Concat(os.Environ(), []string{
		"JUPYTER_PREFER_ENV_PATH=1", "JUPYTER_CONFIG_DIR=" + filepath.Join(e.dir, "config"),
	}, extra)
	for i, variable := range command.Env {
		// A cell runs in its notebook's folder, where a relative path would mean something else.
		if name, path, _ := strings.Cut(variable, "="); slices.Contains(pathVariables, name) && path != "" {
			if absolute, err := filepath.Abs(path); err == nil {
				command.Env[i] = name + "=" + absolute
			}
		}
	}
	return command
}

var pathVariables = []string{"TRELLIS_HOME", "TRELLIS_MIRROR"}

// Checkout returns the folder of Trellis's source, against which cells are compiled.
// It looks above the working folder, and then above the program.
func Checkout() (string, error) {
	working, _ := os.Getwd()
	program, _ := os.Executable()
	for _, dir := range []string{working, filepath.Dir(program)} {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
			if content, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil && modfile.ModulePath(content) == modulePath {
				return dir, nil
			}
		}
	}
	return "", errors.New("notebooks need Trellis's source: run this inside a clone of it")
}

// output runs a command and returns what it printed. An error quotes the end of its complaints.
func output(command *exec.Cmd) (string, error) {
	var complaints strings.Builder
	command.Stderr = &complaints
	said, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", filepath.Base(command.Path), strings.Join(command.Args[1:], " "), err,
			lastLines(complaints.String()+string(said), 3))
	}
	return strings.TrimSpace(string(said)), nil
}

func lastLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], " / ")
}
