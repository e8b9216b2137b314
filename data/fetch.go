package data

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/internal/cache"
)

const (
	mirrorVariable    = "TRELLIS_MIRROR"
	parallelDownloads = 6
)

// A bundle is files that are fetched together, under one name and licence.
type bundle struct {
	name, licence string
	files         []pin
}

// fetch puts the files in the cache and returns their paths. What has arrived stays, so a broken fetch resumes.
func (b bundle) fetch(ctx context.Context, log io.Writer) ([]string, error) {
	paths, missing, err := b.gather()
	if err != nil || len(missing) == 0 {
		return paths, err
	}
	if err := b.download(ctx, missing, cmp.Or(log, io.Discard)); err != nil {
		return nil, b.failure(ctx, err)
	}
	return paths, nil
}

// download fetches files from their own addresses, several at a time.
func (b bundle) download(ctx context.Context, files []pin, log io.Writer) error {
	fmt.Fprintf(log, "Downloading %s: %.1f MB in %d file(s). Licence: %s\n", b.name, float64(totalBytes(files))/1e6, len(files), b.licence)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelDownloads)
	for _, p := range files {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return p.place(func(path string) error { return cache.Download(ctx, path, p.url, p.sum, log) })
		})
	}
	return group.Wait()
}

// failure adds the cure to the error of a download.
func (b bundle) failure(ctx context.Context, err error) error {
	return cmp.Or(ctx.Err(), fmt.Errorf("cannot get %s: %w; %s", b.name, err, cure()))
}

// gather brings what the mirror has into the cache, and returns every file's place there and the files still missing.
func (b bundle) gather() (paths []string, missing []pin, err error) {
	for _, p := range b.files {
		path, err := p.cachePath()
		if err != nil {
			return nil, nil, err
		}
		if paths = append(paths, path); p.cached() {
			continue
		}
		source := p.mirrored()
		if source == "" {
			missing = append(missing, p)
		} else if err := p.place(func(path string) error { return copyFromMirror(path, source, p) }); err != nil {
			return nil, nil, fmt.Errorf("cannot copy %s from the mirror: %w; mend the mirror, or unset %s to download it", b.name, err, mirrorVariable)
		}
	}
	return paths, missing, nil
}

func cure() string {
	const retry = "check the network and try again (what has arrived is kept)"
	mirror := os.Getenv(mirrorVariable)
	if mirror == "" {
		return retry + ", or set " + mirrorVariable + " to a folder that has a copy"
	}
	if _, err := os.Stat(mirror); errors.Is(err, fs.ErrNotExist) {
		return fmt.Sprintf("%s, or correct %s, for %s does not exist", retry, mirrorVariable, mirror)
	}
	return fmt.Sprintf("%s, or add it to %s (%s), which lacks it", retry, mirrorVariable, mirror)
}

func (p pin) cachePath() (string, error) { return cache.Path("data", filepath.FromSlash(p.path)) }

// cached trusts a file of the right size, since its hash was checked before it got its name.
func (p pin) cached() bool {
	path, err := p.cachePath()
	if err != nil {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && (p.rough || info.Size() == p.bytes)
}

// mirrored returns the file's path in the mirror, gzipped or not, or "".
func (p pin) mirrored() string {
	if mirror := os.Getenv(mirrorVariable); mirror != "" {
		for _, suffix := range []string{".gz", ""} {
			path := filepath.Join(mirror, filepath.FromSlash(p.path)+suffix)
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return ""
}

// place has write make the cached file, unless another process gets there first.
func (p pin) place(write func(path string) error) error {
	path, err := p.cachePath()
	if err != nil {
		return err
	}
	unlock, err := cache.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	if p.cached() {
		return nil
	}
	return write(path)
}

func copyFromMirror(path, source string, p pin) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	var content io.Reader = file
	if filepath.Base(source) != filepath.Base(path) {
		if content, err = gzip.NewReader(file); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
	}
	return cache.Save(path, content, p.sum, source)
}
