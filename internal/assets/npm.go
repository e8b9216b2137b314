package assets

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/internal/cache"
)

// pack has npm fetch the package's tarball, and unpacks the pinned files into dir.
func (p Package) pack(ctx context.Context, npm, dir string) error {
	scratch, err := os.MkdirTemp("", "trellis-npm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	// Without a network, npm's retries take over a minute, and it waits five for a silent server. The CDN comes next.
	command := exec.CommandContext(ctx, npm, "pack", p.String(), "--ignore-scripts", "--loglevel=error", "--fetch-retries=0", "--fetch-timeout=30000")
	command.Dir = scratch
	if said, err := command.CombinedOutput(); err != nil {
		first, _, _ := strings.Cut(strings.TrimSpace(string(said)), "\n")
		return fmt.Errorf("npm pack: %w: %s", err, first)
	}
	tarball, err := os.ReadFile(filepath.Join(scratch, p.name+"-"+p.version+".tgz"))
	if err != nil {
		return err
	}
	if got := digest(tarball); got != p.tarball {
		return fmt.Errorf("npm's tarball has the wrong checksum: SHA-256 %s, expected %s", got, p.tarball)
	}
	if err := p.unpack(tarball, dir); err != nil {
		return err
	}
	return p.Check()
}

// unpack writes only files that are pinned, so no name in the archive can lead outside dir.
func (p Package) unpack(tarball []byte, dir string) error {
	plain, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return err
	}
	archive := tar.NewReader(plain)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, f := range p.files {
			if header.Name != "package/"+f.name {
				continue
			}
			if err := cache.Save(filepath.Join(dir, f.name), archive, f.sum, f.name); err != nil {
				return err
			}
		}
	}
}
