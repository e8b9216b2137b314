package cache

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const served = "the whole of a short file"

var servedSum = fmt.Sprintf("%x", sha256.Sum256([]byte(served)))

// ranged sends the part of the file that is asked for.
func ranged(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(served))
}

// whole sends all of the file, whatever is asked for.
func whole(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, served) }

func another(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "another file") }

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func silent(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// broken sends three bytes of what answer would, and then goes on as fault does.
func broken(answer, fault http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		sound := httptest.NewRecorder()
		answer(sound, r)
		w.WriteHeader(sound.Code)
		_, _ = w.Write(sound.Body.Next(3))
		if sound.Body.Len() > 0 {
			w.(http.Flusher).Flush()
			fault(w, r)
		}
	}
}

func status(code int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(code)
	}
}

// unreliable starts a server that gives the answers in turn, and repeats the last. asked lists each request's range.
func unreliable(t *testing.T, answers ...http.HandlerFunc) (url string, asked func() []string) {
	usualPatience, usualPause := patience, firstPause
	t.Cleanup(func() { patience, firstPause = usualPatience, usualPause })
	patience = time.Second
	firstPause = time.Millisecond
	var mutex sync.Mutex
	var ranges []string
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		ranges = append(ranges, r.Header.Get("Range"))
		answer := answers[min(len(ranges), len(answers))-1]
		mutex.Unlock()
		answer(w, r)
	}))
	server.Config.SetKeepAlivesEnabled(false) // Otherwise Go's client repeats some requests by itself.
	server.Start()
	t.Cleanup(server.Close)
	return server.URL, func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(ranges)
	}
}

func wantServed(t *testing.T, path string, err error) {
	t.Helper()
	if content, _ := os.ReadFile(path); err != nil || string(content) != served || len(names(t, filepath.Dir(path))) != 1 {
		t.Errorf("got %q and %v, and the files %v", content, err, names(t, filepath.Dir(path)))
	}
}

func TestDownloadOutlastsPassingFaults(t *testing.T) {
	type answers = []http.HandlerFunc
	for _, c := range []struct {
		name     string
		answers  answers
		requests int
		last     string // the range of the last request
		said     string
	}{
		{"busy, failing and hanging up", answers{status(429, "0"), status(503, ""), hangUp, ranged}, 4, "", "503 Service Unavailable; trying again"},
		{"busy for a second", answers{status(429, "1"), ranged}, 2, "", "trying again in 1s"},
		{"stalling", answers{silent, broken(ranged, silent), ranged}, 3, "bytes=3-", "sent nothing"},
		{"cut more often than there are tries", answers{broken(ranged, hangUp)}, 9, "bytes=24-", "was cut"},
		{"cut, and with no ranges", answers{broken(whole, hangUp), whole}, 2, "bytes=3-", "was cut"},
	} {
		t.Run(c.name, func(t *testing.T) {
			url, asked := unreliable(t, c.answers...)
			path := filepath.Join(t.TempDir(), "file")
			var log strings.Builder
			wantServed(t, path, Download(t.Context(), path, url, servedSum, &log))
			if got := asked(); len(got) != c.requests || got[len(got)-1] != c.last || !strings.Contains(log.String(), c.said) {
				t.Errorf("it asked for %q, and said %s", got, &log)
			}
		})
	}
}

func TestDownloadGivesUpOnLastingFaults(t *testing.T) {
	tomorrow := time.Now().Add(24*time.Hour + 30*time.Minute).UTC().Format(http.TimeFormat)
	for _, c := range []struct {
		name     string
		answer   http.HandlerFunc
		requests int
		failure  string
		kept     []string
	}{
		{"always cut at one place", broken(whole, hangUp), mostTries, "was cut", []string{"file.part"}},
		{"always busy", status(429, ""), mostTries, "429", nil},
		{"busy for an hour", status(429, "3600"), 1, "retry after 1h", nil},
		{"busy until a date", status(503, tomorrow), 1, "retry after 24h", nil},
		{"missing", status(404, ""), 1, "404", nil},
		{"changed", another, 1, "wrong checksum", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			url, asked := unreliable(t, c.answer)
			dir := t.TempDir()
			err := Download(t.Context(), filepath.Join(dir, "file"), url, servedSum, io.Discard)
			// The read that brings the first bytes may or may not be the one that meets the cut.
			extra := len(asked()) - c.requests
			if !strings.Contains(fmt.Sprint(err), c.failure) || extra < 0 || extra > len(c.kept) || !slices.Equal(names(t, dir), c.kept) {
				t.Errorf("got %v after %d requests, and the files %v", err, len(asked()), names(t, dir))
			}
		})
	}
}

func TestTheNextDownloadGoesOnFromWhatArrived(t *testing.T) {
	url, asked := unreliable(t, broken(ranged, hangUp), status(429, "3600"), ranged)
	path := filepath.Join(t.TempDir(), "file")
	if err := Download(t.Context(), path, url, servedSum, io.Discard); err == nil {
		t.Fatal("it did not stop")
	}
	wantServed(t, path, Download(t.Context(), path, url, servedSum, io.Discard))
	if got := asked(); !slices.Equal(got, []string{"", "bytes=3-", "bytes=3-"}) {
		t.Errorf("it asked for %q", got)
	}
}

func TestNoLeftoverSpoilsADownload(t *testing.T) {
	for _, leftover := range []string{served, "rubbish", served + " and more"} {
		for _, answer := range []http.HandlerFunc{ranged, whole} {
			url, _ := unreliable(t, answer)
			path := filepath.Join(t.TempDir(), "file")
			if err := WriteBytes(path+".part", []byte(leftover)); err != nil {
				t.Fatal(err)
			}
			wantServed(t, path, Download(t.Context(), path, url, servedSum, io.Discard))
		}
	}
}

func TestAServerThatCannotBeReachedIsAnErrorAtOnce(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(whole))
	server.Close()
	var log strings.Builder
	if _, err := io.ReadAll(Stream(t.Context(), server.URL, &log)); err == nil || log.Len() > 0 {
		t.Errorf("got %v, after it said %s", err, &log)
	}
}
