//go:build integration

package notebook

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// startLab serves JupyterLab until the test ends. It gives the server's address, and the query that holds its token.
func startLab(t *testing.T, root, start string) (server, token string) {
	t.Helper()
	must(t, installed())
	e, err := findEnvironment()
	must(t, err)
	t.Setenv("JUPYTERLAB_WORKSPACES_DIR", t.TempDir())
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	ended := make(chan error, 1)
	go func() { ended <- e.serve(t.Context(), log, root, start, LabOptions{NoBrowser: true}) }()
	t.Cleanup(func() {
		must(t, <-ended)
		must(t, log.Close())
		if said, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("JupyterLab said:\n%s", said)
		}
	})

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
	return address[1], address[2]
}

func TestLabListensOnLoopbackAndAsksForItsToken(t *testing.T) {
	checkout, err := Checkout()
	must(t, err)
	root, start, err := prepareFolder(checkout, "", t.Output())
	must(t, err)
	server, token := startLab(t, root, start)
	get := func(path string) (int, string) {
		response, err := http.Get(server + path)
		must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must(t, err)
		return response.StatusCode, string(body)
	}
	if status, _ := get("/api/kernelspecs"); status != http.StatusForbidden {
		t.Errorf("without the token, the status is %d", status)
	}
	if _, body := get("/api/kernelspecs" + token); !strings.Contains(body, `"default": "trellis"`) || !strings.Contains(body, "Go (Trellis)") {
		t.Errorf("the kernels are %s", body)
	}
	if _, body := get("/lab" + token); !strings.Contains(body, `"preferredPath": "notebooks"`) {
		t.Error("the lab does not open at the lessons")
	}
	if status, _ := get("/api/contents/lib/notebook/lab.go" + token); status != http.StatusOK {
		t.Errorf("for the source to which lessons link, the status is %d", status)
	}
}
