package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/cache"
)

func TestDataStatsCountsFilesAndCorpora(t *testing.T) {
	for _, c := range []struct {
		args   []string
		format string
		sizes  [2]int
	}{
		{[]string{scratchFile(t, "#\tO\n#picnic\tB-EVT\n\ntoday\tO")}, "columns", [2]int{2, 3}},
		{[]string{scratchFile(t, "Titel\nO caf\xe9\n"), "--encoding", "latin1", "--columns", "ner,word", "--skip", "1"}, "columns", [2]int{1, 1}},
		{[]string{scratchFile(t, "A B\nC D\n"), "--format", "text"}, "text", [2]int{2, 4}},
		{[]string{"toy", "--task", "ner"}, "catalogue", [2]int{1900, 17622}},
	} {
		out, _, err := runAlone(dataCommand(), append([]string{"stats", "--json"}, c.args...)...)
		var got dataStats
		if err := errors.Join(err, json.Unmarshal([]byte(out), &got)); err != nil || string(got.Format) != c.format || [2]int{got.Sentences, got.Tokens} != c.sizes {
			t.Errorf("%v: got %s, %v", c.args, out, err)
		}
	}
}

func TestDataMessages(t *testing.T) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	for args, want := range map[string]string{
		"list":                     "research use only",
		"list --json":              `"name":"propbank-ewt"`,
		"get toy":                  "toy is ready",
		"stats toy":                "synthetic",
		"get conll200":             "choose from toy, conll2000",
		"stats nothing":            "neither a file nor a corpus",
		"stats nothing.txt":        "no such file",
		"stats toy --task parsing": "choose from pos",
		"stats toy --columns pos":  "word exactly once",
		"stats":                    "stats FILE|NAME",
		"fetch":                    "list, get, stats and mirror",
	} {
		out, _, err := runAlone(dataCommand(), strings.Fields(args)...)
		if err != nil {
			out = err.Error()
		}
		if !strings.Contains(out, want) {
			t.Errorf("data %s: got %q", args, out)
		}
	}
}

func TestAMirrorReplacesNoFileOfTheUsers(t *testing.T) {
	for _, name := range []string{"LICENCES.txt", "setup/kit.json"} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		const mine = `{"mine": "Licence: MIT"}`
		must(0, cache.WriteBytes(path, []byte(mine)))
		var stdout, stderr strings.Builder
		status := execute(t.Context(), []string{"data", "mirror", dir, "--data", "toy", "--no-jupyter"}, &stdout, &stderr)
		if status != 1 || !strings.Contains(stderr.String(), path+" is in the way") || string(must(os.ReadFile(path))) != mine {
			t.Errorf("%s: status %d: %s", name, status, &stderr)
		}
		if entries := must(os.ReadDir(dir)); len(entries) != 1 {
			t.Errorf("%s: it wrote %v before refusing", name, entries)
		}
	}
}
