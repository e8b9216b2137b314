//go:build integration && linux

package cli

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trellis/trellis/internal/cache"
)

// A fault takes the place of a sound answer, which it is given.
type fault func(w http.ResponseWriter, r *http.Request, sound *httptest.ResponseRecorder)

func busyFor(seconds int) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ *httptest.ResponseRecorder) {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		w.WriteHeader(http.StatusTooManyRequests)
	}
}

func sendHalf(w http.ResponseWriter, sound *httptest.ResponseRecorder) {
	w.Header().Set("Content-Length", strconv.Itoa(sound.Body.Len()))
	w.WriteHeader(sound.Code)
	_, _ = w.Write(sound.Body.Next(sound.Body.Len() / 2))
	w.(http.Flusher).Flush()
}

func cutOff(w http.ResponseWriter, _ *http.Request, sound *httptest.ResponseRecorder) {
	sendHalf(w, sound)
	panic(http.ErrAbortHandler)
}

func stall(w http.ResponseWriter, r *http.Request, sound *httptest.ResponseRecorder) {
	sendHalf(w, sound)
	<-r.Context().Done()
}

// A badNetwork stands for every server that a first run calls. It passes no request on.
type badNetwork struct {
	files  http.Handler
	mutex  sync.Mutex
	faults map[string][]fault  // by the last name of a path: the answers to its first requests
	ranges map[string][]string // by the same names: what each request asked for
}

func (n *badNetwork) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := path.Base(r.URL.Path)
	n.mutex.Lock()
	turn := len(n.ranges[name])
	n.ranges[name] = append(n.ranges[name], r.Header.Get("Range"))
	n.mutex.Unlock()
	if turn >= len(n.faults[name]) {
		n.files.ServeHTTP(w, r)
		return
	}
	sound := httptest.NewRecorder()
	n.files.ServeHTTP(sound, r)
	n.faults[name][turn](w, r, sound)
}

func (n *badNetwork) asked(name string) []string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return slices.Clone(n.ranges[name])
}

// startBadNetwork gives the programs that the test starts an empty cache, no mirror, and no servers but this one.
func startBadNetwork(t *testing.T, files http.Handler, faults map[string][]fault) *badNetwork {
	network := &badNetwork{files: files, faults: faults, ranges: map[string][]string{}}
	index := httptest.NewServer(network)
	t.Cleanup(index.Close)
	proxy, certificate := startHTTPSProxy(t, network, "raw.githubusercontent.com", "cdn.jsdelivr.net")
	for name, value := range map[string]string{
		"TRELLIS_HOME": t.TempDir(), "TRELLIS_MIRROR": "",
		"HTTPS_PROXY": proxy, "NO_PROXY": "127.0.0.1", "SSL_CERT_FILE": certificate,
		"GOPROXY": index.URL + "/go", "GONOPROXY": "none",
		"PIP_INDEX_URL": index.URL + "/pip", "PIP_EXTRA_INDEX_URL": "", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.DevNull,
		"PIP_NO_CACHE_DIR": "1", "PIP_TIMEOUT": "5", "PIP_DEFAULT_TIMEOUT": "5",
		"NPM_CONFIG_REGISTRY": index.URL + "/npm", "NPM_CONFIG_CACHE": t.TempDir(), "NPM_CONFIG_UPDATE_NOTIFIER": "false",
	} {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
	return network
}

// startHTTPSProxy leads every tunnel to handler, under a new certificate for the hosts, whose file it gives.
func startHTTPSProxy(t *testing.T, handler http.Handler, hosts ...string) (url, certificateFile string) {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{DNSNames: hosts, NotAfter: time.Now().Add(time.Hour)}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, public, private))
	certificateFile = filepath.Join(t.TempDir(), "certificate.pem")
	must(0, os.WriteFile(certificateFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}}
	server.StartTLS()
	t.Cleanup(server.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		far := must(net.Dial("tcp", server.Listener.Addr().String()))
		near, _, err := http.NewResponseController(w).Hijack()
		must(0, err)
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			defer far.Close()
			_, _ = io.Copy(far, near)
		}()
		_, _ = io.Copy(near, far)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, certificateFile
}

func wantSaid(t *testing.T, cmd *exec.Cmd, status int, parts ...string) {
	t.Helper()
	stdout, stderr := outputs(t, cmd, status)
	t.Logf("%v said:\n%s%s", cmd.Args[1:], stderr, stdout)
	for _, part := range parts {
		if !strings.Contains(stderr+stdout, part) {
			t.Errorf("it did not say %q", part)
		}
	}
}

func TestABadNetworkDoesNotStopMakeGettingGosModules(t *testing.T) {
	needFull(t)
	downloads := filepath.Join(strings.TrimSpace(shell(t, ".", "go env GOMODCACHE")), "cache", "download")
	zipOf := func(module string) string {
		return strings.TrimSpace(shell(t, ".", "go list -m -f {{.Version}} "+module)) + ".zip"
	}
	troubled, spared := zipOf("github.com/gomlx/gomlx"), zipOf("github.com/spf13/cobra")
	files := http.StripPrefix("/go", http.FileServer(http.Dir(downloads)))
	network := startBadNetwork(t, files, map[string][]fault{troubled: {busyFor(1), cutOff, busyFor(1)}})
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")

	wantSaid(t, exec.CommandContext(t.Context(), "make", "-C", "../..", "modules", "PAUSES=0"), 2, "429", "run make again")
	wantSaid(t, exec.CommandContext(t.Context(), "make", "-C", "../..", "modules"), 0)
	shell(t, "../..", "GOPROXY=off go list -deps ./cmd/trellis")
	if len(network.asked(troubled)) != 4 || len(network.asked(spared)) != 1 {
		t.Errorf("GoMLX was asked for %d times, and cobra %d", len(network.asked(troubled)), len(network.asked(spared)))
	}
}

func TestABadNetworkDoesNotStopSetUpOrTheFirstCorpus(t *testing.T) {
	needFull(t)
	// The files are the real ones, as their hashes are pinned.
	succeed(t, "setup", "--no-jupyter")
	succeed(t, "data", "get", "conll2000")
	home, wheels := must(cache.Path()), t.TempDir()
	shell(t, wheels, "python3 -m pip download --quiet --no-deps xla-cpu-pjrt==0.0.1")
	wheel := must(os.ReadDir(wheels))[0].Name()
	files := http.NewServeMux()
	files.Handle("/pip/xla-cpu-pjrt/", http.StripPrefix("/pip/xla-cpu-pjrt", http.FileServer(http.Dir(wheels))))
	files.HandleFunc("/npm/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"versions": {}}`) })
	files.HandleFunc("cdn.jsdelivr.net/npm/{package}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(home, "assets", strings.ReplaceAll(r.PathValue("package"), "@", "-"), r.PathValue("file")))
	})
	files.HandleFunc("raw.githubusercontent.com/teropa/", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(home, "data", "conll2000", path.Base(r.URL.Path)))
	})
	const hour = 3600
	network := startBadNetwork(t, files, map[string][]fault{
		wheel:            {busyFor(1), cutOff, stall},
		"echarts":        {busyFor(1)}, // for npm, if it is installed; its later requests find nothing
		"katex":          {stall},
		"echarts.min.js": {busyFor(1), cutOff, stall},
		"katex.min.js":   {cutOff, busyFor(hour)},
		"conll2000.zip":  {busyFor(hour)},
		"train.txt":      {cutOff, busyFor(hour)},
		"jupyterlab":     {busyFor(1), cutOff},
	})

	wantSaid(t, program(t, "setup", "--no-jupyter"), 1, "trying again", "retry after 1h", "check the network, and run `trellis setup`")
	before := len(network.asked(wheel))
	wantSaid(t, program(t, "setup", "--no-jupyter"), 0, "Trellis is set up")
	if len(network.asked(wheel)) != before || len(network.asked("echarts.min.js")) != 4 {
		t.Error("the second set-up fetched what the first had finished")
	}

	// With no --data, it would say the same, and then train on toy.
	compare := program(t, "compare", "--data", "conll2000", "--out", filepath.Join(t.TempDir(), "report.html"))
	wantSaid(t, compare, 1, "one by one", "retry after 1h", "check the network and try again")
	wantSaid(t, program(t, "data", "get", "conll2000"), 0)
	for _, name := range []string{"katex.min.js", "train.txt"} {
		if ranges := network.asked(name); len(ranges) != 3 || ranges[2] == "" {
			t.Errorf("%s did not go on from where it was: %q", name, ranges)
		}
	}

	wantSaid(t, program(t, "setup"), 1, "cannot install JupyterLab", "check the network, then run `trellis setup`")
}
