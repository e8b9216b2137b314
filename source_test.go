package trellis

import (
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/trellis/trellis/"

// layers are the folders of docs/architecture.md from the bottom up. A package imports only its own layer and lower ones.
var layers = []string{
	"internal reports", "lib/corpus", "lib/structure", "lib/transition lib/feature lib/metric", "data", "lib/result", "lib/train", "lib/archive",
	"lib/view", "lib/notebook lib/classroom", "lib/xla", "lib/nn lib/loss", "lib/model", "lib/preset lib/store", "experiments", "cmd bench notebooks",
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer string) bool {
		return slices.ContainsFunc(strings.Fields(layer), func(folder string) bool { return strings.HasPrefix(path+"/", module+folder+"/") })
	})
}

func TestImportsPointDown(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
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

func TestTheFingerprintCoversLossesEncodersAndPresets(t *testing.T) {
	for _, path := range []string{"lib/loss/chain.go", "lib/nn/lstm.go", "lib/model/tagger/presets.go", "lib/structure/chain"} {
		if _, err := fs.Stat(source, path); err != nil {
			t.Error(err)
		}
	}
}
