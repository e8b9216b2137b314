package hub

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	commit  = "0123456789abcdef0123456789abcdef01234567"
	weights = "the weights of a tiny model"
)

// serve starts a hub with the model a/b, whose weights come from a second server. It gives the cache's folder for a/b.
func serve(t *testing.T, storage http.HandlerFunc) string {
	t.Helper()
	files := httptest.NewServer(storage)
	t.Cleanup(files.Close)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Repo-Commit", commit)
		switch {
		case r.Header.Get("Authorization") != "Bearer secret":
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasPrefix(r.URL.Path, "/a/b/") && strings.HasSuffix(r.URL.Path, "/config.json"):
			w.Header().Set("Etag", `"9e26dfeeb6e641a33dae4961196235bdb965b21b"`) // git hash-object
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader("{}"))
		case r.URL.Path == "/a/b/resolve/"+commit+"/weights":
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(weights))))
			w.Header().Set("X-Linked-Size", fmt.Sprint(len(weights)))
			http.Redirect(w, r, files.URL, http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(hub.Close)
	firstPause = 0
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", "")
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "secret")
	return filepath.Join(os.Getenv("HF_HOME"), "hub", "models--a--b")
}

func read(t *testing.T, name, file string, log io.Writer) (string, error) {
	t.Helper()
	m, err := Open(t.Context(), name, log)
	if err != nil {
		return "", err
	}
	path, err := m.File(t.Context(), file)
	if err != nil {
		return "", err
	}
	content, err := os.ReadFile(path)
	return string(content), err
}

func TestDownloadRetriesAndResumes(t *testing.T) {
	ranges := make(chan string, attempts)
	root := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another server")
		}
		ranges <- r.Header.Get("Range")
		switch len(ranges) {
		case 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
			fmt.Fprint(w, weights[:9])
		default:
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights))
		}
	})
	var log strings.Builder
	if got, err := read(t, "a/b", "weights", &log); got != weights {
		t.Fatalf("got %q, %v", got, err)
	}
	if got := []string{<-ranges, <-ranges, <-ranges}; !slices.Equal(got, []string{"", "", "bytes=9-"}) {
		t.Errorf("the ranges were %q", got)
	}
	if !strings.HasPrefix(log.String(), "Downloading weights of a/b (0.0 MB)") {
		t.Errorf("the log is %q", &log)
	}
	for _, path := range []string{"refs/main", "snapshots/" + commit + "/weights", fmt.Sprintf("blobs/%x", sha256.Sum256([]byte(weights)))} {
		if _, err := os.Stat(filepath.Join(root, path)); err != nil {
			t.Error(err)
		}
	}
	t.Setenv("HF_HUB_OFFLINE", "1")
	for _, name := range []string{"a/b", "a/b@" + commit, filepath.Join(root, "snapshots", commit)} {
		if got, err := read(t, name, "weights", io.Discard); got != weights {
			t.Errorf("%s offline: %q, %v", name, got, err)
		}
	}
	if _, err := read(t, "a/b", "config.json", io.Discard); !errors.Is(err, errOffline) {
		t.Errorf("offline, a new file gives %v", err)
	}
}

func TestMistakes(t *testing.T) {
	root := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.ToUpper(weights)) })
	if got, err := read(t, "a/b", "config.json", io.Discard); got != "{}" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := read(t, "a/b", "vocab.txt", io.Discard); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	expect := func(name, wanted string) {
		t.Helper()
		if _, err := read(t, name, "weights", io.Discard); err == nil || !strings.Contains(err.Error(), wanted) {
			t.Errorf("%s gives %v, which lacks %q", name, err, wanted)
		}
	}
	expect("a/b", "has the hash")
	if blobs, _ := os.ReadDir(filepath.Join(root, "blobs")); len(blobs) != 1 {
		t.Errorf("the blobs are %v, and only config.json is sound", blobs)
	}
	expect("a/c", "no such model")
	expect("./no/such/folder", "neither a folder")
	t.Setenv("HF_TOKEN", "")
	expect("a/c", "HF_TOKEN")
}
