package corpus

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	entityFile = "Zoë NNP B-PER\nNovak NNP I-PER\n, , O\nsings VBZ O\n\n# # O\n\" '' O\nin IN O\nOslo NNP B-LOC\n\n"
	conlluFile = "# sent_id = a1\n# text = im Haus\n1-2\tim\t_\t_\t_\t_\t_\t_\t_\t_\n1\tin\tin\tADP\tAPPR\t_\t3\tcase\t3:case\t_\n" +
		"2\tdem\tder\tDET\tART\tCase=Dat\t3\tdet\t3:det\t_\n2.1\tist\t_\t_\t_\t_\t_\t_\t3:cop\t_\n3\tHaus\tHaus\tNOUN\tNN\t_\t0\troot\t0:root\tSpaceAfter=No\n\n" +
		"1\t12 500\t_\tNUM\t_\t_\t0\troot\t_\t_\n2\t12\u00a0500\t_\tNUM\t_\t_\t1\tconj\t_\t_\n\n"
	propBankFile = "d\t0\t0\tMira\tNNP\t(TOP(S(NP*)\t-\t-\t(ARG0*)\nd\t0\t1\tsings\tVBZ\t(VP*\tsing\tsing.01\t(V*)\n" +
		"d\t0\t2\t(\t-LRB-\t(NP*\t-\t-\t(ARG1*\nd\t0\t3\t*\tSYM\t*))))\t-\t-\t*)\n\nd\t1\t0\tOh\tUH\t(TOP*)\t-\t-\n\n"
	treeFile  = "( (S\n    (NP-SBJ=2 (NNP Zoë) )\n    (VP (VBZ sings))))\n\n(ROOT (UH Oh))\n"
	propsFile = "-\t(A0*)\nsing\t(V*)\n\n-\n\n"
)

func write(t *testing.T, content string) string {
	t.Helper()
	return writeIn(t, t.TempDir(), "f", content)
}

func writeIn(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, content string, options Options) *File {
	t.Helper()
	file, err := ReadFile(write(t, content), options)
	if err != nil {
		t.Fatal(err)
	}
	for i := range file.Sentences {
		file.Sentences[i].Origin = Origin{} // so that the sentences of two files can be equal
	}
	return file
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	fmt.Fprint(w, text)
	w.Close()
	return out.String()
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func above(top string) func(string) string { return func(text string) string { return top + text } }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got the error %v, want one line with %q", err, part)
		}
	}
}

// savings are ways to save any text file that must not change what it says.
var savings = map[string]func(string) string{
	"crlf":            replacing("\n", "\r\n"),
	"cr":              replacing("\n", "\r"),
	"bom":             above("\ufeff"),
	"gzip":            gzipped,
	"trailing spaces": replacing("\n", "  \n"),
	"trailing tabs":   replacing("\n", "\t\n"),
	"blank lines":     func(text string) string { return "\n\n" + strings.ReplaceAll(text, "\n\n", "\n\n \n\n") + "\n" },
	"no last newline": func(text string) string { return strings.TrimRight(text, "\n") },
	"utf-16": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	},
}

func TestEveryFormatSurvivesSaving(t *testing.T) {
	for format, clean := range map[Format]string{
		Columns: entityFile, CoNLLU: conlluFile, PropBank: propBankFile, Props: propsFile,
		Brackets: treeFile, Text: "Zoë doesn't sing.\nShe hums, softly, all day long.\n", Segmented: "我们 喜欢 猫 。\n猫 睡觉\n",
	} {
		want := read(t, clean, Options{})
		if want.Format != format || len(want.Sentences) != 2 || want.Notes != nil {
			t.Errorf("%s was read as %+v", format, want)
		}
		for name, save := range savings {
			t.Run(string(format)+"/"+name, func(t *testing.T) {
				if got := read(t, save(clean), Options{}); got.Format != format || !reflect.DeepEqual(got.Sentences, want.Sentences) {
					t.Errorf("got %+v", got)
				}
			})
		}
	}
}

func TestColumnFilesAsPeopleWriteThem(t *testing.T) {
	want := []Sentence{
		{Words: []string{"Zoë", "Novak", ",", "sings"}, POS: []string{"NNP", "NNP", ",", "VBZ"}, Entities: []Span{{0, 2, "PER"}}},
		{Words: []string{"#", `"`, "in", "Oslo"}, POS: []string{"#", "''", "IN", "NNP"}, Entities: []Span{{3, 4, "LOC"}}},
	}
	csv := replacing(", , ", `",",",",`, `" `, `"""",`, " ", ",", "\n\n", "\n,,\n")
	bySentence := func(header string, first, rest func(int) string) func(string) string {
		return func(text string) string {
			lines := []string{header}
			for n, block := range strings.Split(strings.TrimSpace(text), "\n\n") {
				for i, line := range strings.Split(block, "\n") {
					name := rest(n)
					if i == 0 {
						name = first(n)
					}
					lines = append(lines, name+","+csv(line)+"\n")
				}
			}
			return strings.Join(lines, "")
		}
	}
	number, nothing := func(n int) string { return fmt.Sprint(n + 1) }, func(int) string { return "" }
	for name, change := range map[string]func(string) string{
		"clean":            replacing(),
		"tabs":             replacing(" ", "\t"),
		"aligned":          replacing(" ", "    "),
		"double tabs":      replacing(" ", "\t\t"),
		"mixed":            func(text string) string { return strings.Replace(text, " ", "\t", 10) },
		"spreadsheet tabs": replacing(`" `, "\"\"\"\"\t", " ", "\t"),
		"quoted tabs": func(text string) string {
			return regexp.MustCompile(`\S+`).ReplaceAllString(replacing(`"`, `""`, " ", "\t")(text), `"$0"`)
		},
		"commas":            csv,
		"semicolons":        replacing(`" `, `"""";`, " ", ";", "\n\n", "\n;;\n"),
		"header":            above("word pos tag\n"),
		"csv header":        func(text string) string { return "Token,POS,NER_tags\n" + csv(text) },
		"title":             above("Entities of the spring survey\n"),
		"title and gap":     above("My corpus\n\n"),
		"title and header":  above("Survey\n\nWord POS Label\n"),
		"comments":          replacing("Zoë", "# sent_id = 1\n# text = O\nZoë"),
		"docstart":          replacing("Zoë", "-DOCSTART- -X- O\n\nZoë", "# #", "-DOCSTART- -DOCSTART- O\n# #"),
		"small letters":     replacing("B-PER", "b-per", "I-PER", "i-per", "B-LOC", "b-loc", " O\n", " o\n", "NNP", "nnp", "VBZ", "vbz"),
		"one small label":   replacing("I-PER", "I-per"),
		"iob1":              replacing("B-", "I-"),
		"bilou":             replacing("I-PER", "L-PER", "B-LOC", "U-LOC"),
		"bmes":              replacing("I-PER", "E-PER", "B-LOC", "S-LOC"),
		"bare labels":       replacing("B-", "", "I-", ""),
		"sentence numbers":  bySentence("", number, number),
		"sentence headings": bySentence("Sentence #,Word,POS,Tag\n", func(n int) string { return fmt.Sprint("Sentence: ", n) }, nothing),
	} {
		t.Run(name, func(t *testing.T) {
			if got := read(t, change(entityFile), Options{}); got.Task != NER || !reflect.DeepEqual(got.Sentences, want) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestLayoutsAreRecognised(t *testing.T) {
	for _, c := range []struct {
		content, columns string
		task             Task
		words            []string
	}{
		{"He PRP B-NP\nran VBD B-VP\n", "word,pos,chunk", Chunk, []string{"He", "ran"}},
		{"EU NNP I-NP I-ORG\nran VBD I-VP O\n", "word,pos,chunk,ner", NER, []string{"EU", "ran"}},
		{"De Art O\nBelg N B-MISC\n", "word,pos,ner", NER, []string{"De", "Belg"}},
		{"# text = #1 Oslo\n1\t#1\tO\n2\tOslo\tB-LOC\t-\tann\n3\t.\tO\n", "_,word,ner,_,_", NER, []string{"#1", "Oslo", "."}},
		{"#\tO\n#picnic\tB-EVT\ntoday\tO", "word,ner", NER, []string{"#", "#picnic", "today"}},
		{"ke s\tO\n \tO\n\tO\na\u00a0b\tB-creative-work\n\t\nx\tO\n", "word,ner", NER, []string{"ke s", " ", "", "a\u00a0b"}},
		{"cats cat NOUN\nnap nap VERB\nwell well ADV\n", "word,_,pos", POS, []string{"cats", "nap", "well"}},
		{"el\tda0\ngato\tnc0\n", "word,pos", POS, []string{"el", "gato"}},
		{"我\tB\n们\tE\n猫\tS\n", "word,segment", Segment, []string{"我们", "猫"}},
		{"B-PER Mira\nO sings\nO well\n", "ner,word", NER, []string{"Mira", "sings", "well"}},
		{"Mira\tB-PER\tchecked\nsings\tO\tunsure\n", "word,ner,_", NER, []string{"Mira", "sings"}},
		{"sentence,word,tag\n1,Mira,B-PER\n,,\n1,sings,O\n2,Go,O\n", "sentence,word,ner", NER, []string{"Mira", "sings"}},
		{"cats\nnap\n", "word", "", []string{"cats", "nap"}},
	} {
		file := read(t, c.content, Options{})
		if got := joinNames(file.Columns, ","); got != c.columns || file.Task != c.task || !slices.Equal(file.Sentences[0].Words, c.words) {
			t.Errorf("%q: got %s, task %q, %q", c.content, got, file.Task, file.Sentences[0].Words)
		}
	}
	named := read(t, "B-PER x Mira\nO y sings\n", Options{Columns: []Column{NERColumn, IgnoredColumn, WordColumn}})
	if want := (Sentence{Words: []string{"Mira", "sings"}, Entities: []Span{{0, 1, "PER"}}}); !reflect.DeepEqual(named.Sentences[0], want) {
		t.Errorf("named columns gave %+v", named.Sentences[0])
	}
}

func TestCoNLLULayers(t *testing.T) {
	file := read(t, conlluFile, Options{Task: Dependency})
	want := Sentence{
		Words: []string{"in", "dem", "Haus"}, POS: []string{"ADP", "DET", "NOUN"}, XPOS: []string{"APPR", "ART", "NN"},
		Heads: []int{3, 3, 0}, Relations: []string{"case", "det", "root"},
	}
	if !reflect.DeepEqual(file.Sentences[0], want) || file.SurfaceTokens != 4 {
		t.Errorf("got %+v and %d surface tokens", file.Sentences[0], file.SurfaceTokens)
	}
	if s := file.Sentences[1]; !slices.Equal(s.Words, []string{"12 500", "12\u00a0500"}) || s.XPOS != nil {
		t.Errorf("got %+v", s)
	}
	old := read(t, "ID FORM LEMMA CPOSTAG POSTAG FEATS HEAD DEPREL\n1 Cats _ N NNS _ 2 SBJ _ _\n2 nap _ V VBP _ 0 ROOT _ _\n", Options{})
	if old.Format != CoNLLX || !slices.Equal(old.Sentences[0].Heads, []int{2, 0}) || len(old.Notes) != 1 {
		t.Errorf("CoNLL-X gave %+v", old)
	}
}

func TestPropBankLayers(t *testing.T) {
	sentences := read(t, propBankFile, Options{}).Sentences
	want := []Frame{{1, "sing.01", []Span{{0, 1, "ARG0"}, {1, 2, "V"}, {2, 4, "ARG1"}}}}
	if !reflect.DeepEqual(sentences[0].Frames, want) || sentences[1].Frames == nil {
		t.Errorf("got the frames %v and %v", sentences[0].Frames, sentences[1].Frames)
	}
	if leaf := sentences[0].Tree.Children[0].Children[1].Children[1].Children[0]; leaf.Word != "(" || leaf.Label != "-LRB-" {
		t.Errorf("got the leaf %+v", leaf)
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	arcs := func(heads ...int) string {
		text := []byte("# sent_id = s7\n")
		for i, head := range heads {
			text = fmt.Appendf(text, "%d\tw\t_\tX\t_\t_\t%d\tdep\t_\t_\n", i+1, head)
		}
		return string(text)
	}
	long := strings.Repeat(entityFile, 3000)
	for name, c := range map[string]struct {
		content string
		options Options
		want    []string
	}{
		"empty":            {"\n\n", Options{}, []string{"no sentences"}},
		"missing tag":      {replacing("sings VBZ O", "sings VBZ")(entityFile), Options{}, []string{"f:4:", "2 columns"}},
		"first row short":  {replacing("Zoë NNP B-PER", "Zoë NNP")(entityFile), Options{}, []string{"f:1:", "--skip 1"}},
		"spaced word":      {replacing("Zoë", "Zoë Ann")(entityFile), Options{}, []string{"f:1:", "4 columns"}},
		"zero for O":       {replacing("VBZ O", "VBZ 0")(entityFile), Options{}, []string{"f:4:", `"0"`}},
		"late fault":       {long + "x NN PER\n", Options{}, []string{"f:30001:", `"PER"`}},
		"latin-1":          {long + "caf\xe9 NN O\n", Options{}, []string{"f:30001:", "--encoding"}},
		"utf-16, no mark":  {"a\x00 \x00O\x00", Options{}, []string{"f:1:", "utf-16le"}},
		"wrong encoding":   {"a O\n\x81 O\n", Options{Encoding: "gb18030"}, []string{"f:2:", "--encoding"}},
		"unknown encoding": {entityFile, Options{Encoding: "klingon"}, []string{"klingon"}},
		"cut gzip":         {gzipped(long)[:400], Options{}, []string{"cut short"}},
		"endless line":     {strings.Repeat("a", 2*maxLineBytes), Options{}, []string{"f:1:", "limit"}},
		"endless sentence": {strings.Repeat("a O\n", maxWords+1), Options{}, []string{"f:1:", "blank line"}},
		"no words":         {"word,tag\n,O\n,B-X\n", Options{}, []string{"mostly empty"}},
		"no such layer":    {"Mira B-PER\nsings O\n", Options{Task: POS}, []string{"--columns"}},
		"too many names":   {"Mira B-PER\n", Options{Columns: []Column{WordColumn, POSColumn, NERColumn}}, []string{"3 columns"}},
		"plain text":       {"Mira sings a song.\nShe does it well, too.\n", Options{Task: NER}, []string{"plain text"}},
		"json":             {`{"sentence": "a", "class": "O"}`, Options{}, []string{"JSON"}},
		"cycle":            {arcs(2, 1, 0), Options{}, []string{"f:2:", "cycle", "s7"}},
		"self-loop":        {arcs(0, 2), Options{}, []string{"f:3:", "own head", "s7"}},
		"head past end":    {arcs(0, 3), Options{}, []string{"f:3:", "past the last", "s7"}},
		"no gap":           {arcs(0) + arcs(0), Options{}, []string{"f:4:", "blank line"}},
		"nine fields":      {arcs(0, 1) + "3\tw\t_\tX\t_\t_\t1\tdep\t_\n", Options{}, []string{"f:4:", "9 fields"}},
		"open argument":    {replacing("-\t*)\n", "-\t*\n")(propBankFile), Options{}, []string{"f:3:", "never closed"}},
		"open phrase":      {replacing("*))))", "*)))")(propBankFile), Options{}, []string{"f:4:", "never closed"}},
		"spare predicate":  {replacing("-\t(A0", "go\t(A0")(propsFile), Options{}, []string{"f:1:", "2 predicates"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := ReadFile(write(t, c.content), c.options)
			wantError(t, err, c.want...)
		})
	}
}

func TestEncodingAndSkip(t *testing.T) {
	file := read(t, "Wort Marke\ncaf\xe9 O\n", Options{Encoding: "latin-1", Skip: 1})
	if !slices.Equal(file.Sentences[0].Words, []string{"café"}) {
		t.Errorf("got %q", file.Sentences[0].Words)
	}
}

// A CRLF that straddles two reads must not end a sentence.
func TestLongCRLFFile(t *testing.T) {
	file := read(t, strings.Repeat("ab O\r\nc O\r\n\r\n", 30000), Options{})
	if stats := Describe(NER, file.Sentences); stats.Sentences != 30000 || stats.Tokens != 60000 {
		t.Errorf("got %+v", stats)
	}
}

func TestFromFiles(t *testing.T) {
	c, err := FromFiles(write(t, strings.Repeat(entityFile, 20)), "", write(t, "gala NN B-EVT\nAda NNP B-per\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	notes := strings.Join(c.Notes, "\n")
	if len(c.Train) != 38 || len(c.Dev) != 2 || c.Task != NER || c.Test[0].Entities[1].Label != "PER" ||
		!strings.Contains(notes, "held out") || strings.Count(notes, "EVT") != 1 || !strings.Contains(notes, "per as PER") {
		t.Errorf("got %d, %d and %v for %s, with the notes %q", len(c.Train), len(c.Dev), c.Test, c.Task, c.Notes)
	}
	for content, want := range map[string]string{
		"a B-X B-Y\n\nb O O\n":            "--columns word,ner,_",
		"a B-X\n":                         "one sentence",
		"Just some text here.\nAnd more.": "no tags",
		"我们喜欢那只猫。\n那只猫在睡觉。\n": "spaces between",
	} {
		_, err := FromFiles(write(t, content), "", "", Options{})
		wantError(t, err, want)
	}
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"b.txt": "second\tO", "a.txt": "first B-X", "README.md": "About it.", ".hidden": "\x00"} {
		writeIn(t, dir, name, content)
	}
	file, err := ReadFile(dir, Options{})
	if err != nil || len(file.Sentences) != 2 || file.Sentences[1].Words[0] != "second" || len(file.Notes) != 1 {
		t.Fatalf("got %+v, %v", file, err)
	}
	for name, copies := range map[string]int{"eng.train": 3, "eng.testa": 2, "eng.testb": 1} {
		writeIn(t, dir, name, strings.Repeat(entityFile, copies))
	}
	if c, err := FromFiles(dir, "", "", Options{}); err != nil || len(c.Train) != 6 || len(c.Dev) != 4 || len(c.Test) != 2 {
		t.Errorf("the splits of a folder gave %+v, %v", c, err)
	}
}

func TestReadPair(t *testing.T) {
	for _, c := range []struct {
		gold, predicted string
		task            Task
		want            string // the gold and the predicted tags of the first sentence
	}{
		{"a DT B-NP I-NP\nb NN I-NP O\n", "", "", "[B-NP I-NP] [I-NP O]"},
		{"a DT B-NP O\nb NN I-NP O\n", "", "", "[B-NP I-NP] [O O]"},
		{"a DT B-NP B-PER B-VP\n", "", Chunk, "[B-NP] [B-VP]"},
		{"1\ta\tB-PER\t-\t-\tO\n2\tb\tO\t-\t-\tB-LOC\n", "", NER, "[B-PER O] [O B-LOC]"},
		{"a DT B-NP\n", "a DT B-NP O\n", Chunk, "[B-NP] [O]"},
		{"a B-PER\n", "a B-PER u-loc\n", "", "[B-PER] [B-LOC]"},
		{"a DT B-NP\n", "a DT B-NP Noun\n", POS, "[DT] [NOUN]"},
		{"a DT NN\n", "", POS, "[DT] [NN]"},
	} {
		predicted := ""
		if c.predicted != "" {
			predicted = write(t, c.predicted)
		}
		p, err := ReadPair(write(t, c.gold), predicted, Options{Task: c.task})
		if err != nil {
			t.Errorf("%q: %v", c.gold, err)
			continue
		}
		got := fmt.Sprint(p.Gold[0].POS, p.Predicted[0].POS)
		if p.GoldTags != nil {
			got = fmt.Sprint(p.GoldTags[0], p.PredictedTags[0])
		}
		if got != c.want {
			t.Errorf("%q, %q: got %s", c.gold, c.predicted, got)
		}
	}
	for predicted, want := range map[string]string{
		"": "a gold and a predicted column", replacing("Oslo", "Rome")(entityFile): `f:6: sentence 2 has "Rome"`,
		replacing("in IN O\n", "")(entityFile): "3 words", entityFile + "x X O\n": "2 sentences",
	} {
		if predicted != "" {
			predicted = write(t, predicted)
		}
		_, err := ReadPair(write(t, entityFile), predicted, Options{})
		wantError(t, err, want)
	}
}
