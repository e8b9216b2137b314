//go:build integration

package export

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/browser"
	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/lib/view"
)

const lesson = `# The forward algorithm

A path $\mathbf{y} \in \mathcal{Y}^n$ scores $s(\mathbf{y}) = \sum_i e_i(y_i) + T_{y_{i-1} y_i}$. The tags PRP$ and WP$ are text.

## The recurrence

$$
\begin{aligned}
\alpha_i(t) &= e_i(t) + \log \sum_{s} \exp\bigl(\alpha_{i-1}(s) + T_{st}\bigr) \\
\nabla \mathcal{L} &= \underbrace{\mathbb{E}_{p(\mathbf{y} \mid \mathbf{x})}[\phi(\mathbf{x}, \mathbf{y})]}_{\text{expected}}
- \underbrace{\phi(\mathbf{x}, \mathbf{y}^*)}_{\text{gold}}
\end{aligned}
$$

| Loss | Normalises |
|---|---|
| WLL | $p(y_i|x)$ |

> **Try it.** Change one score.

- It costs $O(nK^2)$.
`

func TestAnExportTypesetsAndDrawsOffline(t *testing.T) {
	code := ipynb.Cell{Type: ipynb.Code, Source: "%%\n// The loss, by epoch.\nfor i := range 3 {\n\tfmt.Println(\"epoch\", i)\n}",
		Outputs: []ipynb.Output{{Type: ipynb.Stream, Name: "stdout", Text: "epoch 0\nepoch 1\n"}}}
	for _, v := range []view.View{view.Interactive(), view.Lines("Loss", "epoch", view.Series{Name: "SLL", Values: []float64{3, 2, 1.7}})} {
		html, err := v.HTML()
		if err != nil {
			t.Fatal(err)
		}
		data := ipynb.Bundle{}
		data.SetText("text/html", string(html))
		code.Outputs = append(code.Outputs, ipynb.Output{Type: ipynb.Display, Data: data})
	}
	page := exported(t, Options{}, prose(lesson), code)
	if copies := strings.Count(page, `data-trellis="echarts"`); copies != 1 {
		t.Errorf("the page has %d copies of ECharts", copies)
	}
	path := filepath.Join(t.TempDir(), "export.html")
	if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
		t.Fatal(err)
	}
	tab := browser.Check(t, path)
	if tab.Charts() != 1 || !strings.Contains(tab.Text(), "PRP$ and WP$") {
		t.Errorf("got %d charts, and the text %q", tab.Charts(), tab.Text())
	}
	if !browser.Eval[bool](tab, `[...document.fonts].some(font => font.family == "KaTeX_Math" && font.status == "loaded")`) {
		t.Error("the font for mathematics is not in use")
	}
}
