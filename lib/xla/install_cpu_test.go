package xla

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestPipIsTriedAgainAndThenQuoted(t *testing.T) {
	defer func(usual time.Duration) { pipPause = usual }(pipPause)
	pipPause = time.Millisecond
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	const failing = `#!/bin/sh
[ "$1" = -c ] && exit
echo "$@" >>"$0.log"
printf 'Traceback (most recent call last):\n  File "response.py"\nReadTimeoutError: timed out\n' >&2
exit 2`
	if err := os.WriteFile(filepath.Join(dir, "python3"), []byte(failing), 0o700); err != nil {
		t.Fatal(err)
	}
	err := installWheel(t.Context(), wheels["arm64"], filepath.Join(dir, "plugin"), io.Discard)
	if err == nil || !strings.HasSuffix(err.Error(), "try again. It said:\nReadTimeoutError: timed out") {
		t.Errorf("got %v", err)
	}
	if calls, _ := os.ReadFile(filepath.Join(dir, "python3.log")); strings.Count(string(calls), "--platform manylinux_2_27_aarch64") != pipTries {
		t.Errorf("pip got %s", calls)
	}
}

func TestTheTarballForMacOSIsInstalledOnlyIfWhole(t *testing.T) {
	// tar on macOS puts a file's attributes before it, in a member of their own.
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	archive := tar.NewWriter(packer)
	for _, member := range [][2]string{{"._" + applePlugin, "attributes"}, {applePlugin, "machine code"}} {
		if err := archive.WriteHeader(&tar.Header{Name: member[0], Size: int64(len(member[1]))}); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(archive, member[1])
	}
	if err := errors.Join(archive.Close(), packer.Close()); err != nil {
		t.Fatal(err)
	}
	sound := packed.String()
	for _, c := range []struct{ served, name, failure string }{
		{sound, applePlugin, ""},
		{sound, "another.so", "has no another.so"},
		{strings.Replace(sound, "machine", "mashine", 1), applePlugin, "checksum"},
		{sound[:len(sound)-20], applePlugin, "unexpected EOF"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, c.served) }))
		path := filepath.Join(t.TempDir(), c.name)
		err := installTarball(t.Context(), server.URL, path, io.Discard)
		server.Close()
		content, _ := os.ReadFile(path)
		if c.failure == "" && (err != nil || string(content) != "machine code") {
			t.Errorf("got %q and %v", content, err)
		}
		if c.failure != "" && (!strings.Contains(fmt.Sprint(err), c.failure) || exists(path)) {
			t.Errorf("got %v, want %s and no file", err, c.failure)
		}
	}
}
