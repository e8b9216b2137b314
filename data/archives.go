package data

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/internal/cache"
)

// archives are the packed forms of a corpus of many files. A member's name is its pin's path below the corpus's folder.
// Only pinned members are unpacked, each to its pin's place, so no name in an archive decides where anything is written.
type archives struct {
	tar string // a gzipped tar that a mirror may have in the corpus's folder
	zip pin    // what upstream serves, if it does not serve the files one by one
}

// fetch is b.fetch, but it first takes what it can from the archives.
func (a archives) fetch(ctx context.Context, b bundle, log io.Writer) ([]string, error) {
	_, missing, err := b.gather()
	if err != nil {
		return nil, err
	}
	mirror := os.Getenv(mirrorVariable)
	packed := filepath.Join(mirror, b.name, a.tar)
	switch _, err := os.Stat(packed); {
	case missing == nil:
	case mirror != "" && a.tar != "" && err == nil:
		if err := untar(packed, missing); err != nil {
			return nil, fmt.Errorf("cannot copy %s from %s: %w; mend the mirror, or unset %s to download it", b.name, packed, err, mirrorVariable)
		}
	case a.zip.url != "":
		paths, err := bundle{b.name, b.licence, []pin{a.zip}}.fetch(ctx, log)
		if err != nil {
			return nil, err
		}
		if err := unzip(paths[0], missing); err != nil {
			return nil, fmt.Errorf("cannot unpack %s: %w", paths[0], err)
		}
	}
	return b.fetch(ctx, log)
}

func (p pin) member() string {
	_, name, _ := strings.Cut(p.path, "/")
	return name
}

func (p pin) saveFrom(content io.Reader) error {
	return p.place(func(path string) error {
		return cache.Save(path, io.LimitReader(content, p.bytes+1), p.sum, p.member())
	})
}

func untar(path string, wanted []pin) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	left := map[string]pin{}
	for _, p := range wanted {
		left[p.member()] = p
	}
	for members := tar.NewReader(unzipped); len(left) > 0; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("it lacks %d of the files", len(left))
		} else if err != nil {
			return err
		}
		if p, ok := left[strings.TrimPrefix(header.Name, "./")]; ok {
			if err := p.saveFrom(members); err != nil {
				return err
			}
			delete(left, p.member())
		}
	}
	return nil
}

func unzip(path string, wanted []pin) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, p := range wanted {
		member, err := archive.Open(p.member())
		if err != nil {
			return err
		}
		if err := errors.Join(p.saveFrom(member), member.Close()); err != nil {
			return err
		}
	}
	return nil
}
