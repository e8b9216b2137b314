package data

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/internal/cache"
)

// archives are the packed forms of a corpus. A member's name is its pin's path below the corpus's folder.
// Only pinned members are unpacked, each to its pin's place, so no name in an archive decides where anything is written.
type archives struct {
	tar       string // a gzipped tar that a mirror may have in the corpus's folder
	zip       pin    // one that upstream serves
	zipFolder string // that holds the members, if they are not at its top

	// snapshot is the address of a gzipped tar of a repository at a commit, with the members in one folder of any name.
	// GitHub promises its files and not its bytes, so only the members have hashes.
	snapshot string
}

// fetch is b.fetch, but it first takes what it can from the archives.
// If upstream's archive fails, the files' own addresses are a second source.
func (a archives) fetch(ctx context.Context, b bundle, log io.Writer) ([]string, error) {
	log = cmp.Or(log, io.Discard)
	paths, missing, err := b.gather()
	if err != nil || missing == nil {
		return paths, err
	}
	mirror := os.Getenv(mirrorVariable)
	packed := filepath.Join(mirror, b.name, a.tar)
	switch _, absent := os.Stat(packed); {
	case mirror != "" && a.tar != "" && absent == nil:
		if err := untarFile(packed, missing); err != nil {
			return nil, fmt.Errorf("cannot copy %s from %s: %w; mend the mirror, or unset %s to download it", b.name, packed, err, mirrorVariable)
		}
	case a.zip.url != "":
		err = a.fetchZip(ctx, b, missing, log)
	case a.snapshot != "":
		err = a.fetchSnapshot(ctx, b, missing, log)
	}
	if err != nil {
		if ctx.Err() != nil || missing[0].url == "" {
			return nil, b.failure(ctx, err)
		}
		fmt.Fprintf(log, "The archive of %s failed (%v), so its files are fetched one by one.\n", b.name, err)
	}
	return b.fetch(ctx, log)
}

func (a archives) fetchZip(ctx context.Context, b bundle, wanted []pin, log io.Writer) error {
	paths, missing, err := bundle{b.name, b.licence, []pin{a.zip}}.gather()
	if err == nil && missing != nil {
		err = b.download(ctx, missing, log)
	}
	if err != nil {
		return err
	}
	if err := unzip(paths[0], a.zipFolder, wanted); err != nil {
		return fmt.Errorf("unpacking %s: %w", paths[0], err)
	}
	return nil
}

// fetchSnapshot unpacks the members as they arrive, and hangs up after the last that it wants.
func (a archives) fetchSnapshot(ctx context.Context, b bundle, wanted []pin, log io.Writer) error {
	fmt.Fprintf(log, "Downloading %s: %d file(s) from one archive. Licence: %s\n", b.name, len(wanted), b.licence)
	packed := cache.Stream(ctx, a.snapshot, log)
	defer packed.Close()
	return untar(packed, wanted, func(name string) string {
		_, member, _ := strings.Cut(name, "/")
		return member
	})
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

func untarFile(packed string, wanted []pin) error {
	file, err := os.Open(packed)
	if err != nil {
		return err
	}
	defer file.Close()
	return untar(file, wanted, path.Clean)
}

// untar saves the wanted files from a gzipped tar. memberOf turns the archive's name for a file into its pin's.
func untar(packed io.Reader, wanted []pin, memberOf func(name string) string) error {
	unzipped, err := gzip.NewReader(packed)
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
		if p, ok := left[memberOf(header.Name)]; ok {
			if err := p.saveFrom(members); err != nil {
				return err
			}
			delete(left, p.member())
		}
	}
	return nil
}

func unzip(packed, folder string, wanted []pin) error {
	archive, err := zip.OpenReader(packed)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, p := range wanted {
		member, err := archive.Open(path.Join(folder, p.member()))
		if err != nil {
			return err
		}
		if err := errors.Join(p.saveFrom(member), member.Close()); err != nil {
			return err
		}
	}
	return nil
}
