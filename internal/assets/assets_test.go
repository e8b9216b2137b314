package assets

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

const script = "var answer = 42"

func ExamplePackage_String() {
	fmt.Println(ECharts, KaTeX)
	// Output: echarts@5.6.0 katex@0.19.1
}

// sample returns a package, in an empty cache and with no npm, whose CDN serves content and counts its requests.
func sample(t *testing.T, content string) (Package, *atomic.Int32) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path != "/sample@1.0.0/dist/a.js" {
			http.NotFound(w, r)
			return
		}
		io.WriteString(w, content) //nolint:errcheck // The client checks what arrives.
	}))
	before := cdn
	cdn = server.URL
	t.Cleanup(func() { cdn = before; server.Close() })
	return Package{name: "sample", version: "1.0.0", files: []file{{"dist/a.js", digest([]byte(script))}}}, &requests
}

// fakeNPM puts on PATH an npm that packs the sample, with a file that is not pinned. It returns the tarball's sum.
func fakeNPM(t *testing.T) string {
	var tarball bytes.Buffer
	zipped := gzip.NewWriter(&tarball)
	archive := tar.NewWriter(zipped)
	for _, name := range []string{"package/other.js", "package/dist/a.js"} {
		must(t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(script))}))
		_, err := io.WriteString(archive, script)
		must(t, err)
	}
	must(t, archive.Close())
	must(t, zipped.Close())
	dir := os.Getenv("PATH")
	must(t, os.WriteFile(filepath.Join(dir, "tarball"), tarball.Bytes(), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "npm"), []byte("#!/bin/sh\n/bin/cp \"$PATH/tarball\" sample-1.0.0.tgz\n"), 0o755))
	return digest(tarball.Bytes())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantScript(t *testing.T, p Package) {
	t.Helper()
	if got, err := p.Read(t.Context(), "dist/a.js"); err != nil || string(got) != script {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestWithoutNPMFilesComeFromTheCDNOnce(t *testing.T) {
	p, requests := sample(t, script)
	if err := p.Check(); err == nil || !strings.Contains(err.Error(), "trellis setup") {
		t.Errorf("before installing, Check gives %v", err)
	}
	wantScript(t, p)
	wantScript(t, p)
	must(t, p.Check())
	if requests.Load() != 1 {
		t.Errorf("%d requests", requests.Load())
	}
}

func TestADamagedFileIsNoticedAndReplaced(t *testing.T) {
	p, _ := sample(t, script)
	wantScript(t, p)
	dir, _ := p.dir()
	must(t, os.WriteFile(filepath.Join(dir, "dist/a.js"), []byte("var"), 0o644))
	if err := p.Check(); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("Check gives %v", err)
	}
	wantScript(t, p)
}

func TestAWrongDownloadIsRefused(t *testing.T) {
	p, _ := sample(t, "something else")
	if _, err := p.Read(t.Context(), "dist/a.js"); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v", err)
	}
}

func TestNPMComesFirstAndOnlyPinnedFilesAreKept(t *testing.T) {
	p, requests := sample(t, script)
	p.tarball = fakeNPM(t)
	wantScript(t, p)
	dir, _ := p.dir()
	if _, err := os.Stat(filepath.Join(dir, "other.js")); err == nil || requests.Load() != 0 {
		t.Errorf("%d requests, and looking for other.js gives %v", requests.Load(), err)
	}
}

func TestAWrongTarballIsPassedOverForTheCDN(t *testing.T) {
	p, requests := sample(t, script)
	fakeNPM(t)
	wantScript(t, p)
	if requests.Load() != 1 {
		t.Errorf("%d requests", requests.Load())
	}
}
