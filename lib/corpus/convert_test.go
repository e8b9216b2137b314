package corpus

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func converted(t *testing.T, path string, to Format) (content string, notes []string) {
	t.Helper()
	c, err := Convert(path, Options{}, to)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := c.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String(), c.Notes
}

func TestTextsAndOverlapsSurviveBetweenTools(t *testing.T) {
	const export = `{"text":"😀  Bank of\r\nOslo-based. Go","label":[[3,16,"ORG"],[12,16,"LOC"]]}` + "\n"
	content := export
	for _, to := range []Format{LabelStudio, Prodigy} {
		var notes []string
		content, notes = converted(t, write(t, content), to)
		wantNotes(t, notes)
	}
	c, err := Convert(write(t, content), Options{}, Brat)
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(t.TempDir(), "brat")
	if err := c.WriteFolder(folder); err != nil {
		t.Fatal(err)
	}
	wantError(t, c.WriteFolder(folder), "exists")
	if got, _ := os.ReadFile(filepath.Join(folder, "1.ann")); string(got) != "T1\tORG 3 10;12 16\tBank of Oslo\nT2\tLOC 12 16\tOslo\n" {
		t.Errorf("brat has %q", got)
	}
	if got, _ := converted(t, folder, Doccano); got != `{"id":1,`+export[1:] {
		t.Errorf("it came back as %s", got)
	}
	got, notes := converted(t, folder, WordTag)
	if got != "😀/O Bank/B-ORG of/I-ORG Oslo-based/I-ORG ./O\nGo/O\n" {
		t.Errorf("in words it is %q", got)
	}
	wantNotes(t, notes, "the earlier: 1", "whole of it: 1")
}

func TestConversionSaysWhatItCannotKeep(t *testing.T) {
	path := write(t, "1\tCats\tcat\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tnap\tnap\tVERB\t_\t_\t0\troot\t_\t_\n")
	_, notes := converted(t, path, HuggingFace)
	wantNotes(t, notes, "not carried over", "huggingface: dependency")
	_, err := Convert(write(t, namesFile), Options{}, CoNLL2009)
	wantError(t, err, "only the layers ner")
}

func TestBratLines(t *testing.T) {
	folder := t.TempDir()
	readWith := func(annotations string) (*File, error) {
		for name, content := range map[string]string{"a.txt": "Left and right arm", "a.ann": annotations, "b.txt": "To do"} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return ReadFile(folder, Options{})
	}
	file, err := readWith("T1\tPart 0 4;15 18\tLeft arm\nA1\tNegated T1\n#1\tAnnotatorNotes T1\tsure\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := bracketed(NER, file.Sentences); got != "[Part Left] and right [Part arm]" {
		t.Errorf("got %s", got)
	}
	wantNotes(t, file.Notes, "of brat: 1", "as a span: 1", "not read: 2")
	_, err = readWith("\nT1\tPart 1 5\tLeft\n")
	wantError(t, err, "a.ann:2:", `quotes "Left"`)
}

func TestWebAnnoLayersAndPartsOfTokens(t *testing.T) {
	file := read(t, webAnnoMark+strings.ReplaceAll(`.3
#T_SP=webanno.custom.Mood|
#T_SP=`+webAnnoEntity+`|identifier|value


#Text=😀 Bank\_A Oslo-based
1-1 0-2 😀 * _ _
1-2 3-9 Bank\_A _ *[1]|* BIG\_ORG[1]|PER
1-3 10-20 Oslo-based _ _ _
1-3.1 10-14 Oslo _ *[1] BIG\_ORG[1]

#Text=Go
2-1 21-23 Go _ * *
`, " ", "\t"), Options{})
	if got := bracketed(NER, file.Sentences); got != "😀 [BIG_ORG Bank_A Oslo-based] | [NamedEntity Go]" {
		t.Errorf("got %s", got)
	}
	wantNotes(t, file.Notes, "Mood are not read", "the earlier: 1", "whole of it: 1", "NamedEntity: 1")
}

func TestEntitiesInCoNLLUOfOtherTools(t *testing.T) {
	const rows = "1\tTo\t_\t_\t_\t_\t_\t_\t_\t%s\n2-3\tdu\t_\t_\t_\t_\t_\t_\t_\t%s\n2\tde\t_\t_\t_\t_\t_\t_\t_\t%s\n3\tle\t_\t_\t_\t_\t_\t_\t_\t%s\n"
	for _, content := range []string{
		fmt.Sprintf(rows, "ner=O", "start_char=3|ner=S-LOC", "_", "_"),
		fmt.Sprintf(rows, "name=Bob", "_", "name=B-LOC", "SpaceAfter=No|name=I-LOC"),
		fmt.Sprintf(rows, "O", "_", "B-LOC", "L-LOC"),
		fmt.Sprintf(rows, "NE=U-PER|NER=O", "_", "NE=B-LOC", "NE=L-LOC"),
		"# global.columns = ID FORM MY:NE MY:SENSE\n1\tTo\t*\t_\n2-3\tdu\t_\t_\n2\tde\tB-LOC\t_\n3\tle\tI-LOC\t_\n",
	} {
		if got := bracketed(NER, read(t, content, Options{Task: NER}).Sentences); got != "To [LOC de le]" {
			t.Errorf("%q is read as %s", content, got)
		}
	}
}

func TestEachLayerOfTheSharedTasksReadsBack(t *testing.T) {
	const ontoNotes = `#begin document (a); part 000
a 0 0 Oslo NNP (TOP(S(NP* - - - - (ORG(GPE*) (ARG0* -
a 0 1 Bank NNP *) bank - 1 - *) *) (3)
a 0 2 fell VBD (VP*))) fall 01 2 - * (V*) -

#end document
`
	file := read(t, ontoNotes, Options{})
	wantNotes(t, file.Notes, "the earlier: 1")
	want := file.Sentences[0]
	if got := fmt.Sprint(want.Entities, want.Frames, want.Tree.bits()); got != "[{0 2 ORG}] [{2 fall.01 [{0 2 ARG0} {2 3 V}]}] [(TOP(S(NP* *) (VP*)))]" {
		t.Errorf("got %s", got)
	}
	want.Heads = []int{2, 3, 0}
	want.Relations = []string{"compound", "nsubj", "root"}
	want.Chunks = []Span{{Start: 0, End: 2, Label: "NP"}}
	for _, format := range []Format{CoNLL2009, CoNLL2012, CoNLLUPlus, Stanza, SpaCy, WebAnno, WordTag, HuggingFace} {
		for _, task := range layersOf(format, POS) {
			var out strings.Builder
			if err := Write(&out, format, task, []Sentence{want}); err != nil {
				t.Fatal(format, err)
			}
			got := read(t, out.String(), Options{Task: task}).Sentences[0]
			if format == CoNLL2009 && task == SRL {
				if roles := fmt.Sprint(got.Frames); roles != "[{2 fall.01 [{1 2 ARG0} {2 3 V}]}]" {
					t.Errorf("the roles are %s", roles)
				}
				continue
			}
			wanted, _ := taskColumns(task, want, notation{})
			if columns, _ := taskColumns(task, got, notation{}); !reflect.DeepEqual(columns, wanted) {
				t.Errorf("%s in %s reads back as %v", task, format, columns)
			}
		}
	}
}

func TestWordTagLines(t *testing.T) {
	file := read(t, "1/2/CD cup/NN\n", Options{})
	if got := fmt.Sprint(file.Sentences[0].Words, file.Sentences[0].POS); got != "[1/2 cup] [CD NN]" {
		t.Errorf("got %s", got)
	}
	file = read(t, "Mira/B-PER sings/O\n", Options{Format: WordTag})
	if got := bracketed(file.Task, file.Sentences); got != "[PER Mira] sings" {
		t.Errorf("got %s", got)
	}
	_, err := ReadFile(write(t, "a/x\nb/x c\n"), Options{Format: WordTag})
	wantError(t, err, `f:2: "c"`)
}

func TestBinaryVectors(t *testing.T) {
	const one, two = "\x00\x00\x80\x3f", "\x00\x00\x00\x40"
	const content = "2 2\né " + one + two + "\nb " + two + one + "\n"
	want := &Vectors{Dim: 2, Words: []string{"é", "b"}, Values: []float32{1, 2, 2, 1}}
	for _, variant := range []string{content, "2 2\né " + one + two + "b " + two + one} {
		if got, err := ReadVectors(write(t, variant), nil); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	}
	var out bytes.Buffer
	if err := want.WriteBinary(&out); err != nil || out.String() != content {
		t.Errorf("wrote %q, %v", out.String(), err)
	}
	_, err := ReadVectors(write(t, content[:len(content)-3]), nil)
	wantError(t, err, "cut short")
}
