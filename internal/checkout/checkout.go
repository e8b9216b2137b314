// Package checkout finds Trellis's source on this machine: a clone, or the unpacked archive of "make dist".
package checkout

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

const modulePath = "github.com/trellis/trellis"

// Find returns the folder of Trellis's go.mod. It looks above the working folder, and then above the program.
func Find() (string, error) {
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
	return "", errors.New("this needs Trellis's source: run it inside a clone")
}
