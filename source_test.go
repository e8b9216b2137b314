package trellis

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const module = "github.com/trellis/trellis/"

// layers are the folders of docs/architecture.md from the bottom up. A package imports only its own layer and lower ones.
var layers = []string{
	"internal reports", "lib/corpus lib/hub lib/pieces", "lib/structure", "lib/transition lib/feature lib/metric", "data", "lib/result", "lib/train", "lib/archive",
	"lib/task", "lib/view", "lib/notebook lib/classroom", "lib/progress", "lib/xla", "lib/nn lib/loss", "lib/grammar lib/transformer", "lib/model",
	"lib/internal lib/guess lib/predict lib/diagnose", "lib/encoder", "lib/scorer", "lib/head",
	"lib/model/tagger lib/model/depparser lib/model/conparser lib/model/lm", "lib/preset lib/store lib/serve lib/mistakes", "lib/study", "lib/report",
	"experiments notebooks/assignments", "lib/cli", "cmd bench notebooks examples",
}

// layerOf is the layer of the innermost listed folder that holds a package, or -1.
func layerOf(path string) int {
	found := -1
	innermost := ""
	for i, layer := range layers {
		for folder := range strings.FieldsSeq(layer) {
			if strings.HasPrefix(path+"/", module+folder+"/") && len(folder) > len(innermost) {
				found = i
				innermost = folder
			}
		}
	}
	return found
}

func TestImportsPointDown(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(listing), module+"lib/cli ") {
		t.Fatalf("the listing is incomplete: %s", listing)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		own := layerOf(paths[0])
		if own < 0 && paths[0]+"/" != module {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, path := range paths[1:] {
			if layerOf(path) > own || strings.HasPrefix(path, "github.com/gomlx/") && own < layerOf(module+"lib/xla") {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}

// trainingSources lists the files that are compiled into the store and the presets, apart from this package's.
func trainingSources(t *testing.T) []string {
	const format = `{{$path := .ImportPath}}` +
		`{{range .GoFiles}}{{$path}}/{{.}} {{end}}{{range .CgoFiles}}{{$path}}/{{.}} {{end}}{{range .CFiles}}{{$path}}/{{.}} {{end}}` +
		`{{range .CXXFiles}}{{$path}}/{{.}} {{end}}{{range .HFiles}}{{$path}}/{{.}} {{end}}{{range .SFiles}}{{$path}}/{{.}} {{end}}` +
		`{{if ne (print $path "/") "` + module + `"}}{{range .EmbedFiles}}{{$path}}/{{.}} {{end}}{{end}}`
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, "./lib/store", "./lib/preset").Output()
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for file := range strings.FieldsSeq(string(listing)) {
		if path, ours := strings.CutPrefix(file, module); ours && path != "source.go" {
			paths = append(paths, path)
		}
	}
	if !slices.Contains(paths, "lib/structure/internal/vec/vec.go") {
		t.Fatalf("the listing is incomplete: %v", paths)
	}
	return paths
}

// This also keeps lib/store from importing what draws, since that is among the unrelated folders.
func TestAnEditToAnyFileThatTrainingImportsChangesTheFingerprint(t *testing.T) {
	for _, path := range trainingSources(t) {
		content, err := source.ReadFile(path)
		if err != nil {
			t.Errorf("%s needs a go:embed pattern in source.go", path)
			continue
		}
		before := hashSource(fstest.MapFS{path: {Data: content}})
		after := hashSource(fstest.MapFS{path: {Data: append(content, '\n')}})
		if before == after {
			t.Errorf("training imports %s, which the fingerprint passes over", path)
		}
	}
}
