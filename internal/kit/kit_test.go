package kit

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/cache"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := cache.WriteBytes(path, []byte(content)); err != nil {
		t.Fatal(err)
	}
}

// packedMirror packs a made-up cache and module, and then moves to an empty cache.
func packedMirror(t *testing.T) (mirror, home string) {
	filled, source, modules := t.TempDir(), t.TempDir(), t.TempDir()
	mirror, home = filepath.Join(t.TempDir(), "our mirror"), t.TempDir()
	for _, name := range []string{"xla/plugin.so", "assets/a-1/dist/fonts/f", "store/private/model.zip"} {
		write(t, filepath.Join(filled, name), name)
	}
	write(t, filepath.Join(source, "go.mod"), "module example.com/m\n")
	write(t, filepath.Join(source, "go.sum"), "example.com/Big v1.0.0/go.mod h1:x\n")
	write(t, filepath.Join(modules, "cache/download/example.com/!big/@v/v1.0.0.mod"), "module example.com/Big\n")
	t.Setenv("GOMODCACHE", modules)
	t.Setenv("GOPROXY", "off")
	t.Setenv("TRELLIS_HOME", filled)
	if err := Pack(t.Context(), mirror, source, false, io.Discard); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TRELLIS_HOME", home)
	return mirror, home
}

func TestAKitFillsAnEmptyCacheWithSoftwareOnly(t *testing.T) {
	mirror, home := packedMirror(t)
	write(t, filepath.Join(home, "xla/plugin.so"), "damaged")
	if err := Use(mirror, io.Discard); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"xla/plugin.so": true, "assets/a-1/dist/fonts/f": true, "store/private/model.zip": false} {
		if content, _ := os.ReadFile(filepath.Join(home, name)); (string(content) == name) != want {
			t.Errorf("%s holds %q", name, content)
		}
	}
	if _, err := os.Stat(filepath.Join(mirror, "setup/modules/example.com/!big/@v/v1.0.0.mod")); err != nil || !strings.HasSuffix(os.Getenv("GOPROXY"), "/our%20mirror/setup/modules") {
		t.Errorf("GOPROXY is %s: %v", os.Getenv("GOPROXY"), err)
	}
}

func TestABadKitInstallsNothing(t *testing.T) {
	mirror, home := packedMirror(t)
	for _, c := range []struct{ file, content, want string }{
		{"cache/xla/plugin.so", "cut", "wrong checksum"},
		{"kit.json", `{"platform": "` + platform + `", "files": [{"path": "../outside"}]}`, "outside the cache"},
		{"kit.json", `{"platform": "plan9/386", "files": [{"path": "xla/plugin.so"}]}`, "not used"},
		{"kit.json", `{"format_version": 2}`, "upgrade"},
		{"kit.json", `{`, "pack the mirror again"},
	} {
		write(t, filepath.Join(mirror, "setup", c.file), c.content)
		var log strings.Builder
		err := Use(mirror, &log)
		if _, missing := os.Stat(filepath.Join(home, "xla/plugin.so")); missing == nil || !strings.Contains(fmt.Sprint(&log, err), c.want) {
			t.Errorf("%s: got %v, after %s", c.content, err, &log)
		}
	}
}
