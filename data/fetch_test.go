package data

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// isolate gives the test an empty cache, and this mirror.
func isolate(t *testing.T, mirror string) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	t.Setenv(mirrorVariable, mirror)
}

// A host is a local server of files that counts what it sends.
type host struct {
	url   string
	mutex sync.Mutex
	files map[string]string
	sent  map[string]int
}

func newHost(t *testing.T) *host {
	h := &host{files: map[string]string{}, sent: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		if content, ok := h.files[r.URL.Path[1:]]; ok {
			h.sent[r.URL.Path[1:]]++
			fmt.Fprint(w, content)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	h.url = server.URL
	return h
}

// serve offers content at path, and returns its pin.
func (h *host) serve(path, content string) pin {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.files[path] = content
	return pin{path: path, bytes: int64(len(content)), sum: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), url: h.url + "/" + path}
}

func TestDownloadOnceAndSayWhat(t *testing.T) {
	isolate(t, "")
	h := newHost(t)
	b := bundle{"owls", "CC0", []pin{h.serve("owls/a", strings.Repeat("x", 200000))}}
	var log strings.Builder
	var paths []string
	for range 2 {
		var err error
		paths, err = b.fetch(t.Context(), &log)
		check(t, err)
	}
	if log.String() != "Downloading owls: 0.2 MB in 1 file(s). Licence: CC0\n" || h.sent["owls/a"] != 1 {
		t.Errorf("sent %v and said %q", h.sent, log.String())
	}
	check(t, os.Truncate(paths[0], 5))
	_, err := b.fetch(t.Context(), nil)
	if content, _ := os.ReadFile(paths[0]); err != nil || len(content) != 200000 {
		t.Errorf("a cut file in the cache was not replaced: %v", err)
	}
}

func TestDownloadFaults(t *testing.T) {
	isolate(t, "")
	h := newHost(t)
	p := h.serve("owls/a", "owl")
	b := bundle{"owls", "CC0", []pin{p}}
	h.serve("owls/a", "elk")
	_, err := b.fetch(t.Context(), nil)
	if wantError(t, err, "owls", "checksum", mirrorVariable); p.cached() {
		t.Error("a wrong file was kept")
	}
	b.files[0].url += "-gone"
	t.Setenv(mirrorVariable, filepath.Join(t.TempDir(), "typo"))
	_, err = b.fetch(t.Context(), nil)
	wantError(t, err, "404", "typo does not exist")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := b.fetch(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fetch gave %v", err)
	}
}

func TestMirrorComesBeforeDownload(t *testing.T) {
	mirror := t.TempDir()
	isolate(t, mirror)
	h := newHost(t)
	b := bundle{"owls", "CC0", []pin{h.serve("a", "owl")}}
	check(t, os.WriteFile(filepath.Join(mirror, "a"), []byte("elk"), 0o644))
	_, err := b.fetch(t.Context(), nil)
	wantError(t, err, "checksum", "mend the mirror")
	check(t, os.WriteFile(filepath.Join(mirror, "a"), []byte("owl"), 0o644))
	if _, err := b.fetch(t.Context(), nil); err != nil || len(h.sent) != 0 || !b.files[0].cached() {
		t.Errorf("got %v after sending %v", err, h.sent)
	}
}

func TestGloVeWithoutAMirror(t *testing.T) {
	isolate(t, "")
	original := fullGloVe
	t.Cleanup(func() { fullGloVe = original })
	fullGloVe = newHost(t).serve(original.path, "1 2\nowl 1 0\n")
	if path, err := Vectors(t.Context(), "glove", nil); err != nil || filepath.Base(path) != "glove-wiki-gigaword-100.gz" {
		t.Errorf("got %q, %v", path, err)
	}
	_, err := Vectors(t.Context(), "mitten", nil)
	wantError(t, err, "glove")
}
