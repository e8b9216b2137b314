//go:build integration

package notebook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/browser"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// A student works in JupyterLab, through its own commands and the keyboard.
type student struct {
	t   *testing.T
	tab *browser.Tab
}

func (s student) script(code string) {
	s.t.Helper()
	browser.Eval[bool](s.tab, "(async () => { const book = jupyterapp.shell.currentWidget?.content; "+code+"; return true })()")
}

func (s student) await(condition string) {
	s.t.Helper()
	eventually(s.t, condition, func() bool { return browser.Eval[bool](s.tab, "Boolean("+condition+")") })
}

func (s student) do(command string) {
	s.script(fmt.Sprintf("jupyterapp.commands.execute(%q)", command))
}

// cell is the JavaScript for a cell of the open notebook.
func cell(index int) string {
	return fmt.Sprintf("jupyterapp.shell.currentWidget.content.widgets[%d]", index)
}

func (s student) edit(index int, source string) {
	s.script(fmt.Sprintf("book.activeCellIndex = %d; %s.model.sharedModel.setSource(%q)", index, cell(index), source))
}

// run edits a cell and runs it. It gives what the cell then shows, which must hold each of some texts.
func (s student) run(index int, source string, wants ...string) string {
	s.t.Helper()
	s.edit(index, source)
	s.script(`await jupyterapp.commands.execute("notebook:run-cell")`)
	return s.sees(index, wants...)
}

func (s student) sees(index int, wants ...string) string {
	s.t.Helper()
	var shown string
	defer func() { s.t.Log("\n" + shown) }()
	eventually(s.t, fmt.Sprintf("cell %d shows %q", index, wants), func() bool {
		shown = browser.Eval[string](s.tab, cell(index)+".outputArea.node.textContent")
		for _, want := range wants {
			if !strings.Contains(shown, want) {
				return false
			}
		}
		return true
	})
	return shown
}

// findsIdle waits until no cell runs or waits, and checks that the cells from an index on were not run.
func (s student) findsIdle(from int) {
	s.t.Helper()
	s.await(`jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == "idle" &&
		jupyterapp.shell.currentWidget.content.widgets.every(c => c.model.executionState != "running")`)
	ran := fmt.Sprintf("jupyterapp.shell.currentWidget.content.widgets.slice(%d).some(c => c.model.executionCount)", from)
	if browser.Eval[bool](s.tab, ran) {
		s.t.Errorf("a cell from %d on was run", from)
	}
}

func (s student) screenshot(name string) {
	if folder := os.Getenv("TRELLIS_SCREENSHOTS"); folder != "" {
		s.tab.Screenshot(browser.Light, filepath.Join(folder, "lab-"+name+".png"))
	}
}

const forward = `func forward(alpha []float64) (sum float64) {
	for t := range alpha {
		sum += alpha[t]
	}
	return sum
}`

const checkOfForward = `import (
	"github.com/trellis/trellis/lib/classroom/check"
	"github.com/trellis/trellis/lib/classroom/trial"
)
%%
check.Run(func(func(string)) (trial.Result, error) {
	return trial.Result{}, trial.Guard(func() error { return trial.Same("the sum", 3, forward([]float64{1, 2})) })
})`

const misshapen = `import (
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)
%%
_, err := xla.Evaluate(func(g *graph.Graph) []*graph.Node {
	column := graph.Const(g, [][]int32{{0}, {0}, {0}})
	c := loss.Chain{Sequences: nn.Sequences{Before: column, After: column}}
	c.Emissions = graph.Reshape(graph.Const(g, make([]float32, 6)), 1, 3, 2)
	return []*graph.Node{loss.SLL(c, column)}
})
panic(err)`

const training = `import (
	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/store"
)
%%
recipe := tagger.Window(model.Quick)
recipe.Steps = 1_000_000
recipe.Seed = 22
time.AfterFunc(3*time.Second, func() { fmt.Println("under way") })
store.Train(recipe, data.Must("toy"))`

func TestAStudentsMistakesInABrowser(t *testing.T) {
	if os.Getenv("TRELLIS_FULL") != "1" {
		t.Skip("slow: set TRELLIS_FULL=1")
	}
	checkout, err := Checkout()
	must(t, err)
	dir, _, err := prepareFolder(checkout, filepath.Join(t.TempDir(), "new"), t.Output())
	must(t, err)
	n := ipynb.New(ipynb.Cell{Type: ipynb.Code}, ipynb.Cell{Type: ipynb.Code}, ipynb.Cell{Type: ipynb.Code},
		ipynb.Cell{Type: ipynb.Markdown, Source: "[The source](" + sourceLink + "/lib/loss/chain.go)"})
	must(t, n.WriteFile(filepath.Join(dir, "mine.ipynb")))
	config := t.TempDir()
	must(t, cache.WriteBytes(filepath.Join(config, "jupyter_server_config.json"), []byte(`{"LabApp": {"expose_app_in_browser": true}}`)))
	t.Setenv("JUPYTER_CONFIG_PATH", config)
	server, token := startLab(t, dir, "")
	s := student{t, browser.Visit(t, server+"/lab/tree/mine.ipynb"+token)}
	defer func() {
		if t.Failed() {
			t.Log("The page says:\n", s.tab.Text())
			s.screenshot("failure")
		}
	}()
	s.await(`document.querySelector(".jp-CodeCell") && !document.querySelector("#jupyterlab-splash")`)
	s.tab.Click(".jp-CodeCell .cm-content")
	s.await(`window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == "idle"`)
	s.await(`document.querySelector(".jp-CodeCell .cm-lineNumbers")`)
	s.await(`document.querySelector(".jp-DirListing").textContent.includes("00-")`)

	s.run(0, "fmt.Println(1)", "cell [1], line 1", "below a line that holds only %%")
	s.run(0, strings.Replace(forward, "[t]", "[t+1]", 1)+"\n%%\nforward([]float64{1})", "cell [2], line 3, in forward", "alpha[t+1]")
	s.run(1, checkOfForward, "FAILED. panic in forward (cell [2], line 3)")
	s.screenshot("panic")
	s.run(0, forward)
	s.run(1, checkOfForward, "PASSED")
	s.run(0, strings.Replace(forward, "[t]", "[u]", 1), "cell [6], line 3: undefined: u\n    sum += alpha[u]\n                 ^")
	if shown := s.run(1, checkOfForward, "needs forward, from cell [6]"); strings.Contains(shown, "PASSED") {
		t.Error("the check ran the old answer")
	}
	s.screenshot("stale")
	s.run(0, misshapen, "in loss.SLL, at cell [8], line 12: Emissions has the shape [1 3 2]")
	s.screenshot("shape")

	s.edit(0, "a syntax error")
	s.edit(1, training)
	s.edit(2, "%%\nfmt.Println(2)")
	s.do("notebook:run-all-cells")
	s.sees(0, "expected declaration")
	s.findsIdle(1)

	s.edit(0, training)
	s.do("notebook:run-all-cells")
	s.sees(0, "under way")
	s.do("notebook:interrupt-kernel")
	s.sees(0, "The cell was stopped.")
	s.findsIdle(1)
	s.screenshot("stop")

	s.edit(0, training+"\nfmt.Println(\"edited\")")
	s.do("notebook:run-all-cells")
	s.await(cell(0) + `.model.executionState == "running" && jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == "busy"`)
	s.do("notebook:interrupt-kernel")
	if shown := s.sees(0, "The cell was stopped."); shown != "The cell was stopped." {
		t.Error("the cell was compiled and run")
	}
	s.findsIdle(1)

	s.edit(0, "%%\n")
	s.script(`book.mode = "edit"; book.activeCell.editor.focus(); book.activeCell.editor.setCursorPosition({line: 1, column: 0})`)
	s.tab.Type("tagger.Bi\t")
	s.await(`document.querySelector(".jp-Completer:not(.lm-mod-hidden)")?.textContent.includes("BiLSTMCRF")`)
	s.screenshot("completion")

	s.edit(0, "")
	s.script(`await jupyterapp.commands.execute("notebook:enter-command-mode")`)
	s.tab.Click(".jp-MarkdownCell .jp-RenderedMarkdown a")
	s.await(`document.querySelector(".jp-FileEditor")?.textContent.includes("package loss")`)

	s.script(`await jupyterapp.commands.execute("terminal:create-new")`)
	s.await(`document.querySelector(".jp-Terminal .xterm-screen")`)
	// The terminal would take each of Chromium's simulated keys twice.
	s.script(`book.session.send({type: "stdin", content: ['readlink "$(command -v trellis)" >found\r']})`)
	program, err := os.Executable()
	must(t, err)
	eventually(t, "the terminal finds trellis", func() bool {
		found, _ := os.ReadFile(filepath.Join(dir, "found"))
		return string(found) == program+"\n"
	})
}
