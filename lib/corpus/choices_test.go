package corpus

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func readPartial(t *testing.T, task Task, text string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "partial")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, " ", "\t")), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := ReadFile(path, Options{Task: task})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestSpanTagsMayBeUnknownOrAChoice(t *testing.T) {
	file := readPartial(t, NER, "Mira B-PER\nleft ?\nParis B-LOC|B-ORG\ntoday O\nor O|B-PER\n")
	s := file.Sentences[0]
	want := []Choice{{Layer: NER, Word: 2, Tags: []string{"B-LOC", "B-ORG"}}, {Layer: NER, Word: 4, Tags: []string{"O", "B-PER"}}}
	if !reflect.DeepEqual(s.Choices, want) || !slices.Equal(s.UnannotatedEntities, []int{1, 2, 4}) || len(s.Entities) != 1 {
		t.Errorf("got %+v", s)
	}
	if !strings.Contains(strings.Join(file.Notes, "\n"), "choice of one") {
		t.Errorf("the notes are %q", file.Notes)
	}
	c := Corpus{Train: file.Sentences}
	before := c.Hash()
	s.Choices[0].Tags[1] = "B-PER"
	if c.Hash() == before {
		t.Error("the hash leaves out the choices")
	}
}

func TestATagSetKeepsItsOwnBarsAndQuestionMarks(t *testing.T) {
	s := readPartial(t, POS, "dogs NN|UTR\nrun NOUN|VERB\nfar ?\nup pa\nor pa|kon\nand kon\n? ?\n").Sentences[0]
	if want := []string{"NN|UTR", "_", "_", "pa", "_", "kon", "?"}; !slices.Equal(s.POS, want) || len(s.Choices) != 2 {
		t.Errorf("got %v with %v, want %v", s.POS, s.Choices, want)
	}
}

func TestHeadsMayBeUnknownOrAChoice(t *testing.T) {
	text := "1 a _ X _ _ ? det _ _\n2 b _ X _ _ 0 root _ _\n3 c _ X _ _ 1|2 _ _ _\n4 d _ X _ _ 3 ? _ _\n"
	file := readPartial(t, Dependency, text)
	s := file.Sentences[0]
	if !slices.Equal(s.Heads, []int{UnknownHead, 0, UnknownHead, 3}) || !slices.Equal(s.Relations, []string{"_", "root", "_", "_"}) {
		t.Fatalf("got %v %v", s.Heads, s.Relations)
	}
	if !s.AllowsHead(0, 4) || !s.AllowsHead(2, 1) || s.AllowsHead(2, 4) || s.AllowsHead(3, 2) {
		t.Errorf("the choices are %v", s.Choices)
	}
	var out strings.Builder
	if err := Write(&out, CoNLLU, Dependency, file.Sentences); err != nil || !strings.Contains(out.String(), "\t1|2\t") {
		t.Errorf("%v, and wrote\n%s", err, out.String())
	}
}
