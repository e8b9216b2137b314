// Package python finds a Python on the user's PATH. On macOS and on clusters python3 is often old, and a newer one
// stands beside it or later on the PATH.
package python

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// oldest is the minor version of the oldest Python 3 that JupyterLab runs on.
const oldest = 10

const venvCure = "on Debian and Ubuntu, install the package python3-venv"

// Find gives the path of a Python of version 3.10 or later that can make a virtual environment.
func Find(ctx context.Context) (string, error) {
	recent := fmt.Sprintf("import sys; sys.exit(sys.version_info < (3, %d))", oldest)
	if path := firstThatRuns(ctx, "import ensurepip, venv; "+recent); path != "" {
		return path, nil
	}
	if path := firstThatRuns(ctx, recent); path != "" {
		return "", fmt.Errorf("%s cannot make a virtual environment: %s", path, venvCure)
	}
	return "", cmp.Or(ctx.Err(), fmt.Errorf("there is no Python 3.%d or later on the PATH: install one, as python3 or under a name such as python3.12", oldest))
}

// WithPip gives the path of a Python of any version that has pip. Debian and Ubuntu ship pip apart from Python,
// so if none has it, this makes a virtual environment in the folder scratch, which brings its own.
func WithPip(ctx context.Context, scratch string) (string, error) {
	if path := firstThatRuns(ctx, "import pip"); path != "" {
		return path, nil
	}
	path := firstThatRuns(ctx, "import ensurepip, venv")
	if path == "" {
		return "", cmp.Or(ctx.Err(), errors.New("there is no python3 with pip or venv on the PATH: "+venvCure))
	}
	if said, err := exec.CommandContext(ctx, path, "-m", "venv", scratch).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s -m venv: %w: %s", path, err, strings.TrimSpace(string(said)))
	}
	return filepath.Join(scratch, "bin", "python"), nil
}

// firstThatRuns gives the first Python on which the program succeeds, or "".
func firstThatRuns(ctx context.Context, program string) string {
	for _, path := range candidates() {
		if exec.CommandContext(ctx, path, "-c", program).Run() == nil {
			return path
		}
	}
	return ""
}

// candidates lists each python3 in the order of the PATH, and then each python3.N, the newest first.
func candidates() []string {
	var plain, numbered []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) { // As in os/exec, nothing is run from the working folder.
			continue
		}
		files, _ := os.ReadDir(dir) // A PATH may name folders that do not exist.
		for _, file := range files {
			path := filepath.Join(dir, file.Name())
			if file.Name() == "python3" {
				plain = append(plain, path)
			} else if minorVersion(path) > 0 {
				numbered = append(numbered, path)
			}
		}
	}
	slices.SortStableFunc(numbered, func(a, b string) int { return minorVersion(b) - minorVersion(a) })
	return append(plain, numbered...)
}

// minorVersion is the N of a file named python3.N, and 0 for any other.
func minorVersion(path string) int {
	number, found := strings.CutPrefix(filepath.Base(path), "python3.")
	minor, err := strconv.Atoi(number)
	if !found || err != nil {
		return 0
	}
	return minor
}
