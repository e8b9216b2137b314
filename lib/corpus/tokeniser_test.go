package corpus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTextIsSplitAsTheCorpusWas(t *testing.T) {
	const text = `"Ann's ill-timed (sic)," I'm told.`
	for words, want := range map[string]string{
		"a well-known song .":                 `" Ann 's ill-timed ( sic ) , " I 'm told .`,
		"a well - known e-mail .":             `" Ann 's ill - timed ( sic ) , " I 'm told .`,
		"`` -LRB- a -RRB- '' .":               "`` Ann 's ill-timed -LRB- sic -RRB- , '' I 'm told .",
		"I'd like Mira 's song .":             `" Ann 's ill-timed ( sic ) , " I'm told .`,
		"I'd like Mira's well - known song .": `" Ann's ill - timed ( sic ) , " I'm told .`,
		"Yes, she sings.":                     text,
	} {
		tokeniser := TokeniserOf([]Sentence{{Words: strings.Fields(words)}})
		if got := strings.Join(tokeniser.Split(text), " "); got != want || tokeniser.check() != nil {
			t.Errorf("after %q, %s gives %s", words, tokeniser, got)
		}
	}
	if got := TokeniserOf([]Sentence{{Words: strings.Fields("Mira sings .")}}); got != "" {
		t.Errorf("with no evidence, got %q", got)
	}
	_, err := Open(write(t, text), Options{Tokeniser: "penn+stems"})
	wantError(t, err, "unknown tokeniser")
}

func TestAModelSeesRespeltWordsAndTheUserTypedOnes(t *testing.T) {
	reader, err := Open(write(t, "A well-known (old) song\n"), Options{Task: POS, Tokeniser: "penn+brackets"})
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	record, err := reader.Next()
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = record.Write(&out, POS, Sentence{POS: record.Sentence.Words})
	if want := "A\tA\nwell-known\twell-known\n(\t-LRB-\nold\told\n)\t-RRB-\nsong\tsong\n\n"; out.String() != want || err != nil {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestTokenisersOfRealCorpora(t *testing.T) {
	mirror := os.Getenv("TRELLIS_MIRROR")
	if mirror == "" {
		t.Skip("TRELLIS_MIRROR is not set")
	}
	for name, want := range map[string]Tokeniser{
		"conll2000/test.txt.gz":             "penn+brackets+quotes",
		"ud-en-ewt/en_ewt-ud-dev.conllu.gz": Web,
		"uner-en-ewt/en_ewt-ud-dev.iob2.gz": Web,
		"wnut17/wnut17train.conll.gz":       "penn+contractions",
	} {
		file, err := ReadFile(filepath.Join(mirror, name), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := TokeniserOf(file.Sentences); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
