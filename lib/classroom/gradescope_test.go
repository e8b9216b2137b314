package classroom

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheSetUpScriptNamesAReleaseOfGo(t *testing.T) {
	for version, want := range map[string]string{
		"go1.26.2":                        "go1.26.2",
		"go1.26.2-X:nodwarf5":             "go1.26.2",
		"go1.26.2 (Red Hat 1.26.2-1.el9)": "go1.26.2",
		"go1.27rc1":                       "go1.27rc1",
		"go1.27-devel_0123abc Mon Jun 1":  oldestGo,
	} {
		if !strings.Contains(string(setupFor(version)), "/dl/"+want+".linux-") {
			t.Errorf("%s does not give %s", version, want)
		}
	}
	if module, _ := os.ReadFile("../../go.mod"); !strings.Contains(string(module), "\ngo "+strings.TrimSuffix(oldestGo[2:], ".0")+"\n") {
		t.Errorf("go.mod does not ask for %s", oldestGo)
	}
}

// The script's tools are stand-ins: each Go notes who did the build, and curl brings a Go named "fetched".
func TestTheSetUpScriptInstallsGoOnlyIfTheImagesWillNotDo(t *testing.T) {
	for found, want := range map[string]string{"": "fetched", "go1.18.1": "fetched", "go1.9.7": "fetched", "go1.26.0": "own", "go1.30.1": "own"} {
		root := t.TempDir()
		fakeGo := func(name string) string {
			return `case $1 in env) echo ` + found + `;; build) echo ` + name + ` >"$AUTOGRADER/builder";; esac`
		}
		for name, script := range map[string]string{
			"image/go":             fakeGo("own"),
			"image/cc":             "",
			"image/python3":        "",
			"image/curl":           `while [ "$1" != -o ]; do shift; done; tar -C "$AUTOGRADER/release" -czf "$2" go`,
			"release/go/bin/go":    fakeGo("fetched"),
			"source/autograder":    "",
			"source/trellis/empty": "",
		} {
			path := filepath.Join(root, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		setup := exec.CommandContext(t.Context(), "bash", "-c", string(setupFor("go1.26.2")))
		setup.Env = append(os.Environ(), "AUTOGRADER="+root, "PATH="+root+"/image:"+os.Getenv("PATH"))
		said, err := setup.CombinedOutput()
		if builder, _ := os.ReadFile(filepath.Join(root, "builder")); err != nil || string(builder) != want+"\n" {
			t.Errorf("with %q on the image, the builder was %q: %v: %s", found, builder, err, said)
		}
	}
}
