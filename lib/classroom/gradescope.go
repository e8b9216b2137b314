package classroom

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	_ "embed" // for the scripts
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/trellis/trellis/lib/notebook"
)

var (
	//go:embed setup.sh
	setupScript string
	//go:embed run_autograder.sh
	runScript string
)

// goRelease matches the name of a release in Go's version, to which a distribution may have added, as in
// "go1.26.2-X:nodwarf5" and "go1.26.2 (Red Hat 1.26.2-1.el9)".
var goRelease = regexp.MustCompile(`^go1\.\d+(\.|rc)\d+`)

// oldestGo is the first release that go.mod allows. It stands in for a Go that was built between releases.
const oldestGo = "go1.26.0"

// setupFor is the script that builds the autograder's image with that version of Go.
func setupFor(version string) []byte {
	return []byte(strings.NewReplacer("GO_RELEASE", cmp.Or(goRelease.FindString(version), oldestGo), "OLDEST_GO", oldestGo).Replace(setupScript))
}

// gradescopeZip packs the two scripts, the key, and as much of Trellis's source as the checks and the autograder import.
func gradescopeZip(ctx context.Context, k *Key, key []byte) ([]byte, error) {
	checkout, err := notebook.Checkout()
	if err != nil {
		return nil, err
	}
	imports, err := k.imports()
	if err != nil {
		return nil, err
	}
	imports = append(imports, "./cmd/autograder")
	sources, err := sourcesOf(ctx, checkout, imports)
	if err == nil && slices.ContainsFunc(sources, func(file string) bool { return filepath.Dir(file) == "lib/xla" }) {
		sources, err = sourcesOf(ctx, checkout, append(imports, "./cmd/autograder/plugin"))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the autograder's source: %w", err)
	}
	files := map[string][]byte{
		"setup.sh": setupFor(runtime.Version()), "run_autograder": []byte(runScript), keyFile: key,
	}
	for _, file := range append(sources, "go.mod", "go.sum", "LICENSE") {
		if files["trellis/"+file], err = os.ReadFile(filepath.Join(checkout, file)); err != nil {
			return nil, err
		}
	}

	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header, mode := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}, fs.FileMode(0o644)
		if bytes.HasPrefix(files[name], []byte("#!")) {
			mode = 0o755
		}
		header.SetMode(mode)
		w, _ := archive.CreateHeader(header) // A buffer takes all that it is given.
		_, _ = w.Write(files[name])
	}
	err = archive.Close()
	return content.Bytes(), err
}

// sourcesOf lists the files of the clone that packages are built from, on any system, by their paths in it.
func sourcesOf(ctx context.Context, checkout string, packages []string) (files []string, err error) {
	listing, err := runGo(ctx, checkout, append([]string{"list", "-deps", "-json=Dir,GoFiles,CgoFiles,CFiles,HFiles,IgnoredGoFiles,SFiles,EmbedFiles", "--"}, packages...)...)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p struct {
			Dir                                                                   string
			GoFiles, CgoFiles, CFiles, HFiles, IgnoredGoFiles, SFiles, EmbedFiles []string
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if dir, err := filepath.Rel(checkout, p.Dir); err == nil && filepath.IsLocal(dir) {
			for _, file := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.HFiles, p.IgnoredGoFiles, p.SFiles, p.EmbedFiles) {
				files = append(files, filepath.Join(dir, file))
			}
		}
	}
	return files, nil
}
