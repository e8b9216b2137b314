package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/lib/train"
)

// With this variable set, the test binary is the trellis program.
const asProgram = "TRELLIS_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		Main()
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// program prepares a command line for a process of its own.
func program(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), args...)
	cmd.Env = append(os.Environ(), asProgram+"=1")
	return cmd
}

// succeed runs a command line in this process, and gives its stdout.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := execute(t.Context(), args, &stdout, &stderr); status != 0 {
		t.Fatalf("%v: status %d: %s", args, status, stderr.String())
	}
	return stdout.String()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func toyFile(t *testing.T, sentences []corpus.Sentence) string {
	var text strings.Builder
	for _, s := range sentences {
		for i, tag := range corpus.IOB2.Tags(s.Chunks, len(s.Words)) {
			text.WriteString(s.Words[i] + " " + s.POS[i] + " " + tag + "\r\n")
		}
		text.WriteString("\r\n")
	}
	return scratchFile(t, text.String())
}

func TestMistakesGetOneLineAndTheRightStatus(t *testing.T) {
	for args, want := range map[string]struct {
		status int
		text   string
	}{
		"trian":                   {2, "Did you mean this? train"},
		"train window --data toy": {2, `"out" not set`},
		"train window --out x":    {2, "data train"},
		"train window --data toy --train f --out x":                     {2, "none of the others"},
		"train widow --data toy --out x":                                {2, "linear-crf, window"},
		"train window --data toy --out x --set hiden=3":                 {2, `no setting "hiden"`},
		"train window --data toy --out x --set loss":                    {2, "key=value"},
		"train window --data toy --out x --profile fast":                {2, "quick, standard or paper"},
		"train window --train no-such-file --out x":                     {1, "no-such-file"},
		"train window --data toy --out x --set vectors=no":              {1, "no such file"},
		"models --set hidden=3":                                         {2, "need a preset"},
		"models window --set hiden=3":                                   {2, "no setting"},
		"models biaffine --task ner":                                    {2, "learns the task dependency"},
		"predict no-such-folder":                                        {1, "holds no model"},
		"predict x --k 0":                                               {2, "at least 1"},
		"predict x --k 100000":                                          {2, "the limit is 100"},
		"infer x --k 100000":                                            {2, "the limit is 10000"},
		"train window --data toy --data ewt --out x":                    {2, `already has "toy"`},
		"train window --data toy --out x --set hidden=3 --set Hidden=4": {2, "hidden twice"},
		"sweep window --data toy --set hidden=3 --set hidden=4":         {2, "hidden twice"},
		"table ner --run --corpus conll2003=a --corpus conll2003=b":     {2, "conll2003 twice"},
		"table wll":                          {2, "wll-vs-sll"},
		"table ner --rows lampel":            {2, "lample"},
		"table ner --format pdf":             {2, "tex"},
		"table ner --record --profile quick": {1, "standard profile"},
		"report no-such-run":                 {1, "no-such-run"},
	} {
		var stdout, stderr strings.Builder
		status := execute(t.Context(), strings.Fields(args), &stdout, &stderr)
		if said := stderr.String(); status != want.status || !strings.Contains(said, want.text) || strings.Count(said, "\n") != 1 || stdout.Len() > 0 {
			t.Errorf("%s: status %d, %q; want %+v", args, status, said, want)
		}
	}
}

func TestTooManyTagsAreRefused(t *testing.T) {
	var file, stdout, stderr strings.Builder
	for label := range 1100 {
		fmt.Fprintf(&file, "a B-L%[1]d\nb I-L%[1]d\nc I-L%[1]d\nd B-L%[1]d\ne O\n\n", label)
	}
	path := filepath.Join(t.TempDir(), "labels.conll")
	must(0, os.WriteFile(path, []byte(file.String()), 0o600))
	status := execute(t.Context(), []string{"train", "linear-crf", "--train", path, "--out", t.TempDir()}, &stdout, &stderr)
	if status != 1 || !strings.Contains(stderr.String(), "the limit is 4001") {
		t.Errorf("status %d: %s", status, stderr.String())
	}
}

func TestTrainPredictEvalAndReportOnOwnFiles(t *testing.T) {
	toy, dir := data.Must("toy"), filepath.Join(t.TempDir(), "my run")
	training, test := toyFile(t, toy.Train), toyFile(t, toy.Test)
	run := decode[result.Run](t, succeed(t, "train", "window", "--train", training, "--test", test, "--out", dir, "--json",
		"--set", "epochs=2", "--set", "features=caps,pos", "--set", "loss=global"))
	if run.Task != corpus.Chunk || run.Device == "" || run.Test.F1 < 90 || run.TrainTokensPerSecond <= 0 {
		t.Fatalf("got %+v", run)
	}
	must(0, os.Remove(training))
	predicted := string(must(program(t, "predict", dir, test).Output()))
	if scores := decode[struct{ F1 float64 }](t, succeed(t, "eval", "--task", "chunk", "--json", scratchFile(t, predicted))); scores.F1-run.Test.F1 > 0.005 || run.Test.F1-scores.F1 > 0.005 {
		t.Errorf("its predictions score %v in a new process, and %v in training", scores.F1, run.Test.F1)
	}

	text := scratchFile(t, "The dog sees a cat.\nIt sleeps, and </script> snores.\n")
	analyses := decode[[]result.Analysis](t, succeed(t, "predict", dir, text, "--json", "--k", "2"))
	if len(analyses) != 2 || len(analyses[0].Alternatives) != 2 || analyses[0].Spans[0].Span != (corpus.Span{End: 2, Label: "NP"}) {
		t.Errorf("got %+v", analyses)
	}
	if got := succeed(t, "predict", dir, text, "--k", "2"); !strings.Contains(got, "\nThe\tB-NP\t") {
		t.Errorf("got %s", got)
	}

	page := strings.TrimSpace(succeed(t, "report", dir, "--out", t.TempDir()))
	if !strings.Contains(string(must(os.ReadFile(page))), "my run: window SLL") {
		t.Error("the report does not name the run")
	}
}

func TestCtrlCThenResumeInAnotherProcess(t *testing.T) {
	args := func(dir string) []string {
		return []string{"train", "window", "--data", "toy", "--seed", "7", "--set", "epochs=30", "--set", "hidden=8", "--set", "embedding=4", "--set", "patience=0", "--out", dir}
	}
	whole, broken := t.TempDir(), t.TempDir()
	succeed(t, args(whole)...)

	cmd := program(t, args(broken)...)
	lines, said := bufio.NewScanner(must(cmd.StderrPipe())), ""
	must(0, cmd.Start())
	for lines.Scan() {
		if said = lines.Text(); strings.Contains(said, "epoch  1 ") {
			must(0, cmd.Process.Signal(os.Interrupt))
		}
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(said, "--resume") {
		t.Fatalf("%v: %s", err, said)
	}
	must(program(t, append(args(broken), "--resume")...).Output())
	state := func(dir string) train.State { return must(must(store.Open(dir)).State()) }
	if !reflect.DeepEqual(state(whole), state(broken)) {
		t.Error("the weights differ")
	}
}

func TestModelsAndTablesAsJSON(t *testing.T) {
	if presets := decode[[]preset.Preset](t, succeed(t, "models", "--json")); len(presets) != len(preset.List()) || presets[1].Family != "tagger" {
		t.Errorf("got %+v", presets)
	}
	if got := succeed(t, "models", "window"); !strings.Contains(got, "loss=wll") {
		t.Errorf("got %s", got)
	}
	table := decode[result.Table](t, succeed(t, "table", "collobert", "--format", "json", "--rows", "sll", "--task", "chunk"))
	if len(table.Rows) != 1 || len(table.Columns) != 1 || *table.Rows[0].Cells[0].Published != 90.33 {
		t.Errorf("got %+v", table)
	}
}

func TestModelsCountsWeightsWithoutADownload(t *testing.T) {
	ownStore(t)
	t.Setenv("TRELLIS_MIRROR", "")
	args := []string{"models", "bilstm", "--profile", "quick", "--set", "encoder=gru", "--set", "hidden=7", "--set", "layers=1", "--set", "features=none", "--set", "vectors=glove"}
	const weights = 2 * 3 * 7 * (100 + 7 + 1) // two directions, three gates, and for each unit its inputs, the state and a bias
	s := decode[[]sketch](t, succeed(t, append(args, "--json")...))[0]
	if gru := s.Tree.Parts[0]; gru.Name != "gru" || gru.Size != 14 || gru.Weights != weights || s.Weights <= weights || s.Profile != "quick" {
		t.Errorf("got %+v", s)
	}
	text := succeed(t, args...)
	if !strings.Contains(text, fmt.Sprintf("[14 numbers a word, %d weights]", weights)) || !strings.Contains(text, "toy (synthetic)") {
		t.Errorf("got %s", text)
	}
	stacked := decode[[]sketch](t, succeed(t, "models", "passos2014", "--json"))[0]
	if sparse := stacked.Tree.Parts[0].Parts[0]; sparse.Slot != "sparse" || sparse.Weights < stacked.Weights*9/10 {
		t.Errorf("the features' weights are not credited to them: %s", stacked.Tree)
	}
	if _, err := os.Stat(must(cache.Path("data"))); err == nil {
		t.Error("it fetched data")
	}
}

func TestSlurmRefusesOnlyAProgramThatGoRunBuilt(t *testing.T) {
	for program, want := range map[string]bool{
		"/tmp/go-build123/b001/exe/mine":                             true,
		"/cache/go-build/ab/" + strings.Repeat("ab", 32) + "-d/mine": true,
		"/home/ada/go-build/mine":                                    false,
	} {
		if isTemporary(program) != want {
			t.Errorf("%s: want %v", program, want)
		}
	}
}

func TestDoctorNamesTheCure(t *testing.T) {
	cmd := program(t, "doctor")
	cmd.Env = append(cmd.Env, "TRELLIS_HOME="+t.TempDir(), "GOMLX_BACKEND=")
	said, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), "run 'trellis setup'") || !strings.Contains(string(said), "data get conll2000") {
		t.Errorf("%v: %s", err, said)
	}
	if got := succeed(t, "doctor"); strings.Contains(got, "FAILED") || !strings.Contains(got, "device ") {
		t.Errorf("got %s", got)
	}
}

func TestVerifyRefusesWhatItCannotCheck(t *testing.T) {
	for want, args := range map[string][]string{
		"standard profile":  {"ner", "--profile", "quick"},
		"text or json":      {"ner", "--format", "csv"},
		"a recorded figure": {"dependency", "--rows", "kuncoro"},
	} {
		said, err := program(t, append([]string{"table", "--verify"}, args...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(said), want) {
			t.Errorf("%v: it said %s", args, said)
		}
	}
}
