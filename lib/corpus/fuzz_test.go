package corpus

import (
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/trellis/trellis/internal/fuzz"
)

// fuzzFormat wants, from any bytes, a one-line error or sentences that are sound and that the format gives back.
func fuzzFormat(f *testing.F, format Format, task Task, samples ...string) {
	fuzz.Seed(f, samples...)
	f.Fuzz(func(t *testing.T, content string) {
		path := write(t, content)
		_, _ = ReadPair(path, "", Options{})
		_, _ = ReadPair(path, path, Options{Task: task})
		_, _ = predict(path, task, perfect)
		_, _ = predict(path, Dependency, chain)
		file, err := ReadFile(path, Options{Format: format, Task: task})
		if err != nil {
			wantError(t, err, path)
			return
		}
		for _, s := range file.Sentences {
			for _, layer := range tasks {
				if err := s.checkLayer(layer); err != nil && (s.Has(layer) || layer == Segment) {
					t.Fatalf("%+v: %v", s, err)
				}
			}
		}
		var out strings.Builder
		if format == Columns || Write(&out, format, task, file.Sentences) != nil {
			return
		}
		back, err := ReadFile(write(t, out.String()), Options{Format: format, Task: task})
		sameLength := func(a, b Sentence) bool { return len(a.Words) == len(b.Words) && reflect.DeepEqual(a.Heads, b.Heads) }
		if plain := !strings.ContainsAny(content, "#\"*\ufeff\u3000"); plain && (err != nil || !slices.EqualFunc(back.Sentences, file.Sentences, sameLength)) {
			t.Errorf("%q was read back as %+v, %v", out.String(), back, err)
		}
	})
}

func FuzzColumns(f *testing.F) {
	fuzzFormat(f, Columns, NER, entityFile, "word,tag\na,B-X\n,\n", "我\tB\n们\tE\n", "1\ta\tO\n2\tb\tB-X\t-\tz\n")
}

func FuzzCoNLLU(f *testing.F) {
	fuzzFormat(f, CoNLLU, Dependency, conlluFile, "1,a,_,X,_,_,2,dep,_,_\n2,b,_,X,_,_,0,root,_,_\n,,,,,,,,,\n")
}

func FuzzPropBank(f *testing.F) { fuzzFormat(f, PropBank, SRL, propBankFile) }

func FuzzProps(f *testing.F) { fuzzFormat(f, Props, SRL, propsFile, "Mira - (A0*)\nsings sing (V*)\n") }

func FuzzBrackets(f *testing.F) {
	fuzzFormat(f, Brackets, Constituency, treeFile, dialects["historical"][0], dialects["lemma node"][0], dialects["lemma after word"][0], dialects["lemma suffix"][0])
}

func FuzzSegmented(f *testing.F) {
	fuzzFormat(f, Segmented, Segment, "我们 喜欢 猫 。\n猫 睡觉\n")
}

// FuzzOtherTools wants, from any bytes, an error or sentences that are sound, and that no writer panics on.
func FuzzOtherTools(f *testing.F) {
	fuzz.Seed(f,
		`{"text":"Oslo-Bergen 北京. A  b","label":[[0,4,"L"],[5,12,"L"],[3,9,"M"],[16,19,"N"]]}`,
		`{"text":"ab c d","tokens":[{"start":0,"end":2},{"start":5,"end":6}],"spans":[{"start":0,"end":1,"label":"L"},{"start":1,"end":4,"label":"L"},{"start":4,"end":6,"label":"L"}]}`,
		`[{"data":{"text":"a b"},"annotations":[{"result":[{"type":"labels","value":{"start":0,"end":1,"text":"a","labels":["L"]}}]}]}]`,
		`{"tokens":["a"," "],"ner_tags":["B-L","I-L"]}`,
		webAnnoMark+"\n#T_SP=my.L|value\n#T_RL="+webAnnoDependency+"|DependencyType|BT_\n\n1-1\t0-2\tab\t_\tx\t1-1\n1-1.1\t0-1\ta\tL\t_\t_\n1-1.2\t1-2\tb\tM[1]\t_\t_\n1-2\t3-4\tc\tM[1]\tx\t1-1\n",
		"1 a _ _ N _ _ _ 2 _ x _ _ _ A0\n2 b _ _ V _ _ _ 0 _ x _ Y b.01 _\n",
		"d 0 0 a N (TOP(S* - - - - (L(M*) (A0*) -\nd 0 1 b V *)) b 01 - - *) (V*) -\n",
		plusMark+" ID FORM MISC X:NE\n1-2\tab\tner=S-L\t_\n1\ta\t_\t*\n2\tb\t_\tB-L\n",
	)
	f.Fuzz(func(t *testing.T, content string) {
		path := write(t, content)
		file, err := ReadFile(path, Options{})
		if err != nil {
			wantError(t, err, path)
			return
		}
		for _, s := range file.Sentences {
			if err := s.checkLayers(); err != nil {
				t.Fatalf("%+v: %v", s, err)
			}
		}
		for _, format := range Formats() {
			_ = Write(io.Discard, format, file.Task, file.Sentences)
		}
	})
}

// FuzzText wants the tokenisers and the sentence splitter to keep every character, in order.
func FuzzText(f *testing.F) {
	fuzz.Seed(f, "\"I can't,\" said Dr. Li (aged 3.5). He e-mailed a-b@x.org and/or www.x.org at 5pm, etc.\nA *b* c.\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		results, path := [][]string{Tokenise(text), TokenisePenn(text)}, write(t, text)
		_, _ = predict(path, SRL, perfect)
		if file, err := ReadFile(path, Options{Format: Prose}); err == nil && !strings.Contains(text, "\ufeff") {
			var words []string
			for _, s := range file.Sentences {
				words = append(words, s.Words...)
			}
			results = append(results, words)
		}
		for _, words := range results {
			if slices.Contains(words, "") || strings.Join(words, "") != strings.Join(strings.Fields(text), "") {
				t.Errorf("got %q", words)
			}
		}
	})
}

func FuzzVectors(f *testing.F) {
	fuzz.Seed(f, "2 3\nowl 1 0 -0.5\nelk 0 1e-3 0\n", "word,x,y\nowl,1,0\n")
	f.Fuzz(func(t *testing.T, content string) {
		if v, err := ReadVectors(write(t, content), nil); err == nil && (v.Dim < 1 || len(v.Values) != v.Dim*len(v.Words)) {
			t.Errorf("got %+v", v)
		}
	})
}

func FuzzNames(f *testing.F) {
	fuzz.Seed(f, "LOC\tNew York\nPER\tZoë\n", "class,name\nLOC,\"Paris, Texas\"\n")
	f.Fuzz(func(t *testing.T, content string) {
		entries, _ := ReadNames(write(t, content))
		for _, entry := range entries {
			if class, name, _ := strings.Cut(entry, "\t"); class == "" || name == "" || strings.Contains(name, "\t") {
				t.Errorf("got %q", entry)
			}
		}
	})
}
