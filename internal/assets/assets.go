// Package assets keeps the third-party scripts, styles and fonts that pages embed. Each file is pinned by its
// SHA-256, and is installed into the cache, with its licence, when it is first needed: by "npm pack" where npm is
// installed, which honours the user's choice of registry, and otherwise from the jsDelivr CDN.
package assets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/trellis/trellis/internal/cache"
)

// cdn serves the files of npm packages one by one.
var cdn = "https://cdn.jsdelivr.net/npm"

// A Package is the files that we use of one version of an npm package.
type Package struct {
	name, version string
	size          string // of the download, in words
	tarball       string // the SHA-256 of what "npm pack" gives
	files         []file
}

type file struct{ name, sum string }

// String is the package as npm spells it, such as "katex@0.19.1".
func (p Package) String() string { return p.name + "@" + p.version }

func (p Package) dir() (string, error) { return cache.Path("assets", p.name+"-"+p.version) }

// Read returns a file of the package, named as within it. It installs the package if the file is missing or damaged.
func (p Package) Read(ctx context.Context, name string) ([]byte, error) {
	i := slices.IndexFunc(p.files, func(f file) bool { return f.name == name })
	if i < 0 {
		return nil, fmt.Errorf("%s is not a pinned file of %s", name, p)
	}
	dir, err := p.dir()
	if err != nil {
		return nil, err
	}
	if content, err := p.files[i].read(dir); err == nil {
		return content, nil
	}
	if err := p.Install(ctx, io.Discard); err != nil {
		return nil, err
	}
	return p.files[i].read(dir)
}

func (f file) read(dir string) ([]byte, error) {
	path := filepath.Join(dir, f.name)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if digest(content) != f.sum {
		return nil, fmt.Errorf("%s has the wrong checksum", path)
	}
	return content, nil
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Check returns an error that names the cure unless every file is installed and whole.
func (p Package) Check() error {
	dir, err := p.dir()
	if err != nil {
		return err
	}
	for _, f := range p.files {
		if _, err := f.read(dir); errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("%s is not installed: run `trellis setup`", p)
		} else if err != nil {
			return fmt.Errorf("%w: run `trellis setup`", err)
		}
	}
	return nil
}

// Install fetches the package unless it is there and whole, and says so on log.
func (p Package) Install(ctx context.Context, log io.Writer) error {
	if p.Check() == nil {
		return nil
	}
	dir, err := p.dir()
	if err != nil {
		return err
	}
	unlock, err := cache.Lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	if p.Check() == nil {
		return nil // Another process installed it while this one waited.
	}
	fmt.Fprintf(log, "Installing %s (%s) into %s\n", p, p.size, dir)

	var tried string
	if npm, err := exec.LookPath("npm"); err == nil {
		if err = p.pack(ctx, npm, dir); err == nil {
			return nil
		}
		tried = err.Error() + "; "
	}
	for _, f := range p.files {
		if _, err := f.read(dir); err == nil {
			continue
		}
		if err := cache.Download(ctx, filepath.Join(dir, f.name), cdn+"/"+p.String()+"/"+f.name, f.sum, log); err != nil {
			return fmt.Errorf("cannot install %s (%s%w): check the network, and run `trellis setup` (what has arrived is kept)", p, tried, err)
		}
	}
	return nil
}
