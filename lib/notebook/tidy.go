package notebook

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// tidy makes outputs small and repeatable. It joins the fragments in which printed text arrives, keeps only the last
// state of a progress bar, and passes all text through hidePaths.
func tidy(outputs []ipynb.Output, hidePaths func(string) string) (tidied []ipynb.Output) {
	// Which of stdout and stderr arrives first is chance, so between two displays each becomes one output.
	printed := map[string]*strings.Builder{"stdout": {}, "stderr": {}}
	flush := func() {
		for _, name := range []string{"stdout", "stderr"} {
			if text := hidePaths(string(ipynb.Text(printed[name].String()).Shown())); text != "" {
				tidied = append(tidied, ipynb.Output{Type: ipynb.Stream, Name: name, Text: ipynb.Text(text)})
			}
			printed[name].Reset()
		}
	}
	for _, o := range outputs {
		if stream := printed[o.Name]; o.Type == ipynb.Stream && stream != nil {
			stream.WriteString(string(o.Text))
			continue
		}
		flush()
		for mime := range o.Data {
			if text, ok := o.Data.Text(mime); ok && strings.HasPrefix(mime, "text/") {
				o.Data.SetText(mime, hidePaths(text))
			}
		}
		o.ErrorValue = hidePaths(o.ErrorValue)
		for i, line := range o.Traceback {
			o.Traceback[i] = hidePaths(line)
		}
		tidied = append(tidied, o)
	}
	flush()
	return tidied
}

// pathHider replaces the folders that differ between machines with names. env is what the cells were given.
func (k kernel) pathHider(env []string) func(string) string {
	home, _ := os.UserHomeDir()
	folders := []folder{{k.checkout, "."}, {k.goRoot, "$GOROOT"}, {home, "~"}, {filepath.Dir(k.dir), "$TRELLIS_HOME"}}
	for _, variable := range slices.Concat(os.Environ(), env) {
		if name, path, _ := strings.Cut(variable, "="); slices.Contains(pathVariables, name) && path != "" {
			if absolute, err := filepath.Abs(path); err == nil {
				folders = append(folders, folder{absolute, "$" + name})
			}
		}
	}
	return hider(folders)
}

type folder struct{ path, name string }

var kernelScratch = regexp.MustCompile(`/[\w./-]*/gonb_[0-9a-f]{8}\b`)

func hider(folders []folder) func(string) string {
	folders = slices.DeleteFunc(folders, func(f folder) bool { return len(f.path) < 2 })
	slices.SortFunc(folders, func(a, b folder) int { return cmp.Compare(len(b.path), len(a.path)) }) // Inner folders first.
	patterns := make([]*regexp.Regexp, len(folders))
	for i, f := range folders {
		// The bounds spare longer names, and base64.
		patterns[i] = regexp.MustCompile(`(^|[^\w+/])` + regexp.QuoteMeta(f.path) + `([^\w+-]|$)`)
	}
	return func(text string) string {
		if strings.Contains(text, "/gonb_") {
			text = kernelScratch.ReplaceAllLiteralString(text, "$GONB_TMP_DIR")
		}
		for i, f := range folders {
			if strings.Contains(text, f.path) {
				text = patterns[i].ReplaceAllString(text, "${1}"+strings.ReplaceAll(f.name, "$", "$$")+"${2}")
			}
		}
		return text
	}
}
