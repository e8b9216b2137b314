//go:build integration

package notebook

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestLabListensOnLoopbackAndAsksForItsToken(t *testing.T) {
	must(t, installed())
	e, err := findEnvironment()
	must(t, err)
	dir := t.TempDir()
	log, err := os.Create(filepath.Join(dir, "log"))
	must(t, err)
	defer log.Close()
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- e.serve(ctx, log, LabOptions{Dir: dir, NoBrowser: true}) }()
	defer func() {
		cancel()
		must(t, <-ended)
	}()

	var address []string
	eventually(t, "JupyterLab prints its address", func() bool {
		said, _ := os.ReadFile(log.Name())
		address = regexp.MustCompile(`(http://\S+)/lab(\?token=\w{32,})\s`).FindStringSubmatch(string(said))
		return address != nil
	})
	if !strings.HasPrefix(address[1], "http://127.0.0.1:") {
		t.Fatalf("it listens at %s", address[1])
	}
	eventually(t, "JupyterLab listens", func() bool {
		connection, err := net.Dial("tcp", strings.TrimPrefix(address[1], "http://"))
		return err == nil && connection.Close() == nil
	})
	get := func(query string) (int, string) {
		response, err := http.Get(address[1] + "/api/kernelspecs" + query)
		must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must(t, err)
		return response.StatusCode, string(body)
	}
	if status, _ := get(""); status != http.StatusForbidden {
		t.Errorf("without the token, the status is %d", status)
	}
	if _, body := get(address[2]); !strings.Contains(body, `"default": "trellis"`) || !strings.Contains(body, "Go (Trellis)") {
		t.Errorf("the kernels are %s", body)
	}
}
