package cache

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const served = "the whole file"

func whole(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, served) }

func another(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "another file") }

func stalled(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, "half")
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

func cut(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, "half")
	w.(http.Flusher).Flush()
	panic(http.ErrAbortHandler)
}

func status(code int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(code)
	}
}

func TestDownloadFromAnUnreliableServer(t *testing.T) {
	usualPatience, usualPause := patience, firstPause
	t.Cleanup(func() { patience, firstPause = usualPatience, usualPause })
	patience = 500 * time.Millisecond
	firstPause = time.Millisecond
	for _, c := range []struct {
		name     string
		answers  []http.HandlerFunc // in turn; the last is repeated
		requests int
		failure  string
	}{
		{"every passing fault", []http.HandlerFunc{status(429, "0"), status(503, ""), stalled, cut, whole}, 5, ""},
		{"always silent", []http.HandlerFunc{stalled}, mostTries, "sent nothing"},
		{"always busy", []http.HandlerFunc{status(429, "")}, mostTries, "429"},
		{"busy for an hour", []http.HandlerFunc{status(429, "3600")}, 1, "retry after 1h"},
		{"missing", []http.HandlerFunc{status(404, "")}, 1, "404"},
		{"changed", []http.HandlerFunc{another}, 1, "wrong checksum"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var requests atomic.Int64
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				c.answers[min(int(requests.Add(1)), len(c.answers))-1](w, r)
			}))
			defer server.Close()
			dir := t.TempDir()
			path := filepath.Join(dir, "file")
			err := Download(t.Context(), path, server.URL, fmt.Sprintf("%x", sha256.Sum256([]byte(served))))
			if got := int(requests.Load()); got != c.requests {
				t.Errorf("it made %d requests, want %d", got, c.requests)
			}
			if c.failure == "" {
				if content, _ := os.ReadFile(path); err != nil || string(content) != served {
					t.Errorf("got %q and %v", content, err)
				}
			} else if !strings.Contains(fmt.Sprint(err), c.failure) || names(t, dir) != nil {
				t.Errorf("got %v, and the files %v", err, names(t, dir))
			}
		})
	}
}
