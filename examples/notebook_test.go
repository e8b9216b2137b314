//go:build integration

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// trainsAll is a cell that trains a model with each part. The store is the test's own.
const trainsAll = `import (
	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/model/depparser"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/store"
)

func trainAll() {
	os.Setenv("TRELLIS_HOME", os.Getenv("OWN_HOME"))
	chunker := tagger.BiLSTM(model.Quick)
	chunker.Encoder = MinGRU{Hidden: 8}
	for _, recipe := range []model.Recipe{
		chunker,
		depparser.Biaffine(model.Quick).Using("scorer=euclidean", "encoder=window"),
		tagger.Window(model.Quick).With(SoftmaxMargin{Cost: 2}),
		NestedNER(model.Quick).Using("encoder=window"),
	} {
		toy := data.MustFor("toy", recipe.Layer())
		toy.Train = toy.Train[:20]
		toy.Dev = toy.Dev[:5]
		toy.Test = nil
		m := store.Train(recipe.Using("epochs=1", "hidden=8"), toy)
		fmt.Println("analysed", m.Analyse("Dogs bark.").Words)
	}
}

%%
trainAll()`

// asCell is a file as the manual says to paste it.
func asCell(file string) string {
	source := strings.TrimPrefix(read(file), "package main\n")
	return strings.Replace(source, "func init()", "func init_"+strings.TrimSuffix(file, ".go")+"()", 1)
}

func TestPartsFromNotebookCells(t *testing.T) {
	must(0, notebook.Install(t.Context(), t.Output()))
	var cells []ipynb.Cell
	add := func(source string) int {
		cells = append(cells, ipynb.Cell{Type: ipynb.Code, Source: ipynb.Text(source)})
		return len(cells) - 1
	}
	for _, file := range partFiles {
		add(asCell(file))
	}
	reloads := map[int]int{} // by cell
	reloads[add(trainsAll)] = 0
	reloads[add("var unrelated = 7\n\n%%\nfmt.Println(unrelated)\ntrainAll()")] = 4
	add(strings.Replace(asCell("mingru.go"), "Sigmoid(", "Tanh(", 1))
	reloads[add("%%\ntrainAll()")] = 3

	path := filepath.Join(t.TempDir(), "parts.ipynb")
	must(0, ipynb.New(cells...).WriteFile(path))
	n := must(notebook.Run(t.Context(), path, notebook.RunOptions{Env: []string{"OWN_HOME=" + newHome(t)}, Log: t.Output()}))
	for cell, want := range reloads {
		var printed strings.Builder
		for _, output := range n.Cells[cell].Outputs {
			printed.WriteString(string(output.Text))
		}
		if strings.Count(printed.String(), "reloaded") != want || strings.Count(printed.String(), "analysed [Dogs bark .]") != 4 {
			t.Errorf("cell %d should reload %d of its 4 models, and printed %s", cell+1, want, &printed)
		}
	}
}
