// Package kit packs the software that "trellis setup" would download into a mirror, and lets setup take it from there.
//
// In the mirror's folder "setup", kit.json lists the files under "cache", which are copies from the cache folder:
// the XLA plugin and the page assets. "modules" is a Go module proxy, and "wheels" has JupyterLab for pip.
package kit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/trellis/trellis/internal/cache"
)

const (
	formatVersion = 1
	platform      = runtime.GOOS + "/" + runtime.GOARCH
)

type manifest struct {
	FormatVersion int    `json:"format_version"`
	Platform      string `json:"platform"`
	Python        string `json:"python,omitzero"` // that the wheels are for, if there are any
	Files         []file `json:"files"`
}

type file struct {
	Path    string `json:"path"` // within the cache folder
	SHA256  string `json:"sha256"`
	Program bool   `json:"program,omitzero"`
}

// A kit is the folder "setup" of a mirror.
type kit string

func within(mirror string) (kit, error) {
	dir, err := filepath.Abs(filepath.Join(mirror, "setup"))
	return kit(dir), err
}

func (k kit) path(names ...string) string { return filepath.Join(string(k), filepath.Join(names...)) }

func (k kit) url(folder string) string {
	return (&url.URL{Scheme: "file", Path: k.path(folder)}).String()
}

// Use copies the kit's files into the cache, and points the pip and the Go that this process starts at the kit alone.
// It does nothing if mirror is "" or has no kit.
func Use(mirror string, log io.Writer) error {
	k, err := within(mirror)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(k.path("kit.json"))
	if mirror == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var m manifest
	if err == nil {
		err = json.Unmarshal(content, &m)
	}
	switch {
	case m.FormatVersion > formatVersion:
		return fmt.Errorf("%s has format version %d, and this Trellis reads up to %d: upgrade Trellis", k.path("kit.json"), m.FormatVersion, formatVersion)
	case err != nil:
		return fmt.Errorf("cannot read %s: %w; pack the mirror again", k.path("kit.json"), err)
	case m.Platform != platform:
		fmt.Fprintf(log, "The mirror's software is for %s, and this is %s, so it is not used.\n", m.Platform, platform)
		return nil
	}
	fmt.Fprintf(log, "Taking what is missing from %s\n", k)
	for _, f := range m.Files {
		if err := k.restore(f); err != nil {
			return fmt.Errorf("%w; pack the mirror again, or unset TRELLIS_MIRROR", err)
		}
	}
	if m.Python != "" {
		fmt.Fprintf(log, "Its JupyterLab is for %s.\n", m.Python)
		err = errors.Join(os.Setenv("PIP_NO_INDEX", "1"), os.Setenv("PIP_FIND_LINKS", k.url("wheels")))
	}
	return errors.Join(err, os.Setenv("GOPROXY", k.url("modules")))
}

func (k kit) restore(f file) error {
	if !filepath.IsLocal(f.Path) {
		return fmt.Errorf("the mirror names the file %q, which is outside the cache", f.Path)
	}
	path, err := cache.Path(f.Path)
	if err != nil {
		return err
	}
	if sum, err := checksum(path); err != nil || sum != f.SHA256 {
		source, err := os.Open(k.path("cache", f.Path))
		if err != nil {
			return err
		}
		defer source.Close()
		if err := cache.Save(path, source, f.SHA256, source.Name()); err != nil {
			return err
		}
	}
	if f.Program {
		return os.Chmod(path, 0o755)
	}
	return nil
}
