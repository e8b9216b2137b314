package data

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tarOf packs members, each a name and its content, into a gzipped tar.
func tarOf(t *testing.T, members [][2]string) string {
	var packed strings.Builder
	packer, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	check(t, err)
	archive := tar.NewWriter(packer)
	for _, m := range members {
		check(t, archive.WriteHeader(&tar.Header{Name: m[0], Size: int64(len(m[1]))}))
		fmt.Fprint(archive, m[1])
	}
	check(t, errors.Join(archive.Close(), packer.Close()))
	return packed.String()
}

func zipOf(t *testing.T, members [][2]string) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for _, m := range members {
		w, err := archive.Create(m[0])
		check(t, err)
		fmt.Fprint(w, m[1])
	}
	check(t, archive.Close())
	return packed.String()
}

func TestArchivesGiveOnlyTheirPinnedMembers(t *testing.T) {
	members := [][2]string{{"../../escaped", "x"}, {"trees/a", "owl"}, {"trees/b", "elk"}}
	h, mirror := newHost(t), t.TempDir()
	put(t, mirror, "owls/all.tar.gz", tarOf(t, members))
	a := archives{tar: "all.tar.gz", zip: h.serve("owls/all.zip", zipOf(t, members))}
	b := bundle{"owls", "CC0", []pin{h.serve("owls/trees/a", "owl"), h.serve("owls/trees/b", "elk")}}
	for downloads, from := range []string{mirror, ""} {
		isolate(t, from)
		paths, err := a.fetch(t.Context(), b, nil)
		check(t, err)
		content, err := os.ReadFile(paths[1])
		if escaped, _ := filepath.Glob(filepath.Join(paths[1], "../../../../escaped")); err != nil || string(content) != "elk" || len(h.sent) != downloads || escaped != nil {
			t.Errorf("from %q: got %q, %v, after sending %v", from, content, err, h.sent)
		}
	}
	isolate(t, mirror)
	b.files[0] = h.serve("owls/trees/a", "cat")
	_, err := a.fetch(t.Context(), b, nil)
	wantError(t, err, "checksum", "mend the mirror")
	b.files[0] = h.serve("owls/trees/c", "cat")
	_, err = a.fetch(t.Context(), b, nil)
	wantError(t, err, "lacks 1")
}

func TestEitherSourceOfACorpusIsEnough(t *testing.T) {
	members := [][2]string{{"top/a", "owl"}, {"top/other", "cat"}, {"top/b", "elk"}}
	for _, c := range []struct {
		name, gone, sent string
		snapshot         [][2]string // if nil, the archive is a zip
	}{
		{"a zip", "owls/a", "map[owls/all:1]", nil},
		{"no zip", "owls/all", "map[owls/a:1 owls/b:1]", nil},
		{"a snapshot", "owls/a", "map[owls/all:1]", members},
		{"no snapshot", "owls/all", "map[owls/a:1 owls/b:1]", members},
		{"half a snapshot", "owls/a", "map[owls/all:1 owls/b:1]", members[:2]},
		{"a snapshot with a changed file", "owls/a", "map[owls/all:1 owls/b:1]", [][2]string{members[0], {"top/b", "eel"}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			isolate(t, "")
			h := newHost(t)
			a := archives{zipFolder: "top", zip: h.serve("owls/all", zipOf(t, members))}
			if c.snapshot != nil {
				a = archives{snapshot: h.serve("owls/all", tarOf(t, c.snapshot)).url}
			}
			b := bundle{"owls", "CC0", []pin{h.serve("owls/a", "owl"), h.serve("owls/b", "elk")}}
			delete(h.files, c.gone)
			paths, err := a.fetch(t.Context(), b, nil)
			check(t, err)
			if content, _ := os.ReadFile(paths[1]); string(content) != "elk" || fmt.Sprint(h.sent) != c.sent {
				t.Errorf("got %q, after sending %v", content, h.sent)
			}
		})
	}
}

func TestAFailedArchiveWithNoSecondSourceNamesTheCure(t *testing.T) {
	isolate(t, "")
	h := newHost(t)
	a := archives{zip: h.serve("owls/all", "zip")}
	delete(h.files, "owls/all")
	_, err := a.fetch(t.Context(), bundle{"owls", "CC0", []pin{{path: "owls/a"}}}, nil)
	wantError(t, err, "404", "try again", mirrorVariable)
}
