package python

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A stand-in for a Python fails on the programs that name what it lacks.
const (
	sound  = "exit 0"
	old    = `case $2 in *version_info*) exit 1; esac`
	bare   = `case $2 in *pip*) exit 1; esac` // as Debian's, without python3-pip and python3-venv
	noPip  = `case $2 in "import pip") exit 1; esac`
	unused = "exit 127" // as a shim of pyenv's for a version that is not selected
)

// install makes the PATH two folders, a and b, which hold these stand-ins alone.
func install(t *testing.T, pythons map[string]string) (root string) {
	root = t.TempDir()
	for name, script := range pythons {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", root+"/a:"+root+"/b")
	return root
}

func TestFindPassesOverPythonsThatWillNotDo(t *testing.T) {
	for want, pythons := range map[string]map[string]string{
		"a/python3 <nil>":      {"a/python3": sound, "a/python3.13": sound},
		"b/python3 <nil>":      {"a/python3": old, "b/python3": sound},
		"b/python3.21 <nil>":   {"a/python3": old, "a/python3.10": sound, "b/python3.21": sound, "b/python3.22-config": sound},
		"a/python3.11 <nil>":   {"a/python3": bare, "a/python3.11": sound, "a/python3.12": unused},
		"python3-venv":         {"a/python3": old, "b/python3.12": bare},
		"Python 3.10 or later": {"a/python3": old},
	} {
		install(t, pythons)
		if got := fmt.Sprintln(Find(t.Context())); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnyPythonWillDoForPip(t *testing.T) {
	for want, pythons := range map[string]map[string]string{
		"b/python3 <nil>":          {"a/python3": bare, "b/python3": old},
		"scratch/bin/python <nil>": {"a/python3": noPip},
		"python3-venv":             {"a/python3": bare},
	} {
		root := install(t, pythons)
		if got := fmt.Sprintln(WithPip(t.Context(), root+"/scratch")); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
