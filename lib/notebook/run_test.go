//go:build integration

package notebook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

var installed = sync.OnceValue(func() error { return Install(context.Background(), os.Stderr) })

// write installs the kernel, and saves a notebook of code cells in a folder outside the checkout.
func write(t *testing.T, sources ...ipynb.Text) string {
	t.Helper()
	must(t, installed())
	var cells []ipynb.Cell
	for _, source := range sources {
		cells = append(cells, ipynb.Cell{Type: ipynb.Code, Source: source})
	}
	path := filepath.Join(t.TempDir(), "a notebook.ipynb")
	must(t, ipynb.New(cells...).WriteFile(path))
	return path
}

const imports = `import (
	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/view"
)
`

func TestRunSavesWhatCellsShow(t *testing.T) {
	t.Setenv("TRELLIS_INHERITED", "inherited")
	path := write(t, imports+"func twice(n int) int { return 2 * n }", `%%
fmt.Println(twice(21), notebook.Active(), os.Getenv("TRELLIS_INHERITED"), os.Getenv("TRELLIS_GIVEN"))
fmt.Println(filepath.IsAbs(os.Getenv("TRELLIS_MIRROR")), filepath.Join(os.Getenv("TRELLIS_MIRROR"), "a"))
log.Print("Logging is no failure.")`, `%%
update := notebook.Live()
update(view.Text("first"))
update(view.Text("last"))
notebook.Show(view.Lines("Loss", "epoch", view.Series{Name: "SLL", Values: []float64{3, 2}}))`)
	_, err := Run(t.Context(), path, RunOptions{Env: []string{"TRELLIS_GIVEN=given", "TRELLIS_MIRROR=../mirror"}, Save: true, Log: t.Output()})
	must(t, err)
	n, err := ipynb.ReadFile(path)
	must(t, err)
	if got := n.Cells[1].Outputs; len(got) != 2 || got[0].Text != "42 true inherited given\ntrue $TRELLIS_MIRROR/a\n" {
		t.Errorf("the second cell printed %+v", got)
	}
	shown := n.Cells[2].Outputs
	if len(shown) != 2 {
		t.Fatalf("the third cell showed %+v", shown)
	}
	if text, _ := shown[0].Data.Text("text/plain"); text != "last" {
		t.Errorf("the live display ends as %q", text)
	}
	if html, _ := shown[1].Data.Text("text/html"); !strings.Contains(html, `src="data:image/svg+xml`) {
		t.Errorf("the chart has no static picture: %s", html)
	}

	// Jupyter finds the file valid, and would save the same bytes.
	e, err := findEnvironment()
	must(t, err)
	_, err = output(e.jupyter(t.Context(), nil, "-c", `import nbformat, sys
text = open(sys.argv[1], encoding="utf-8").read()
notebook = nbformat.reads(text, 4)
nbformat.validate(notebook)
assert nbformat.writes(notebook) + "\n" == text`, path))
	must(t, err)
}

func TestRunStopsAtACellThatFails(t *testing.T) {
	for want, source := range map[string]ipynb.Text{
		"panic: deliberate":    "%%\npanic(\"deliberate\")",
		"undefined: nothing":   "%%\nnothing()",
		"exit status 3":        "%%\nos.Exit(3)",
		"signal: killed":       "%%\nsyscall.Kill(os.Getpid(), syscall.SIGKILL)\ntime.Sleep(time.Minute)",
		"view.Curves: no runs": imports + "%%\nnotebook.Show(view.Curves())",
	} {
		t.Run(want, func(t *testing.T) {
			path := write(t, source, "%%\nfmt.Println(1)")
			n, err := Run(t.Context(), path, RunOptions{Save: true})
			wantError(t, err, want)
			if failure, ok := errors.AsType[*CellError](err); !ok || failure.Cell != 1 || n.Cells[1].Count != 0 {
				t.Errorf("got %v and %+v", err, n)
			}
			if saved, err := ipynb.ReadFile(path); err != nil || saved.Cells[0].Count != 0 {
				t.Errorf("the failed run was saved: %v", err)
			}
		})
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until ", what)
		}
	}
}

func TestCancellingARunStopsItsProgram(t *testing.T) {
	path := write(t, "%%\nos.WriteFile(\"pid\", []byte(fmt.Sprint(os.Getpid())), 0o644)\ntime.Sleep(3 * time.Minute)")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := Run(ctx, path, RunOptions{})
		ended <- err
	}()
	var pid int
	eventually(t, "the cell runs", func() bool {
		text, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "pid"))
		pid, _ = strconv.Atoi(string(text))
		return pid != 0
	})
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	eventually(t, "the cell's program ends", func() bool { return syscall.Kill(pid, 0) != nil })
}

func TestInstallMendsAMovedCheckout(t *testing.T) {
	must(t, installed())
	must(t, CheckJupyter(t.Context()))
	e, err := findEnvironment()
	must(t, err)
	here, err := e.findKernel(t.Context())
	must(t, err)

	// The kernel is set up in a folder of its own, so that tests in other processes are not disturbed.
	here.dir = t.TempDir()
	must(t, os.Symlink(e.tools(), here.tools()))
	moved := here
	moved.checkout = "/old place"
	spec, err := moved.spec()
	must(t, err)
	must(t, cache.WriteBytes(moved.specPath(), spec))
	wantError(t, here.check(), "another folder")
	must(t, here.install(t.Context(), t.Output()))
	must(t, here.check())
}
