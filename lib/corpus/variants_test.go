package corpus

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestFixedFormatsAsPeopleWriteThem(t *testing.T) {
	const arcs = "# text = \" , ok\n1\t\"\t_\tPUNCT\t``\t_\t3\tpunct\t_\t_\n2\t,\t_\tPUNCT\t,\t_\t3\tpunct\t_\t_\n3\tok\t_\tINTJ\tUH\t_\t0\troot\t_\t_\n\n" +
		"1\tGo\t_\tVERB\tVB\t_\t0\troot\t_\t_\n\n"
	sheet := func(mark string, quoteAll bool) func(string) string {
		return func(text string) string {
			var saved strings.Builder
			for line := range strings.Lines(text) {
				cells := append(strings.Split(strings.TrimSuffix(line, "\n"), "\t"), make([]string, conlluFields)...)[:conlluFields]
				for i, cell := range cells {
					if quoteAll || strings.ContainsAny(cell, `"`+mark) {
						cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
					}
				}
				saved.WriteString(strings.Join(cells, mark) + "\n")
			}
			return saved.String()
		}
	}
	shared := map[string]func(string) string{
		"spaces": replacing("\t", " "), "title": above("The spring survey\n\n"),
		"small letters": replacing("INTJ", "intj", "UH\t_", "uh\t_", "ARG", "arg", "(A0", "(a0", "(V*", "(v*"),
	}
	sheets := map[string]func(string) string{
		"commas": sheet(",", false), "semicolons": sheet(";", false), "quoted": sheet(",", true), "quoted tabs": sheet("\t", false),
		"capitals": replacing("punct", "PUNCT", "root", "ROOT"),
	}
	for format, clean := range map[Format]string{CoNLLU: arcs, PropBank: propBankFile, Props: propsFile} {
		want := read(t, clean, Options{}).Sentences
		for _, changes := range []map[string]func(string) string{shared, sheets} {
			for name, change := range changes {
				if format == Props && sheets[name] != nil {
					continue
				}
				t.Run(string(format)+"/"+name, func(t *testing.T) {
					if got := read(t, change(clean), Options{}); got.Format != format || !reflect.DeepEqual(got.Sentences, want) {
						t.Errorf("got %+v", got)
					}
				})
			}
		}
	}
	if got, err := predict(write(t, sheet(",", false)(arcs)), Dependency, perfect); got != arcs || err != nil {
		t.Errorf("a sheet came back as %q, %v", got, err)
	}
}

func TestColumnsInAnyOrder(t *testing.T) {
	want := read(t, "Mira NNP B-PER\nsings VBZ O\nwell RB O\n", Options{})
	for _, content := range []string{"NNP Mira B-PER\nVBZ sings O\nRB well O\n", "Mira B-PER NNP\nsings O VBZ\nwell O RB\n", "1.0 Mira NNP B-PER\n2.0 sings VBZ O\n3.0 well RB O\n"} {
		if got := read(t, content, Options{}); got.Task != NER || !reflect.DeepEqual(got.Sentences, want.Sentences) {
			t.Errorf("%q: got %+v", content, got)
		}
	}
}

func TestASpreadsheetsErrorValueIsNoComment(t *testing.T) {
	got := read(t, "sentence,word,tag\n#REF!,Mira,B-PER\n1,sings,O\n1,very,O\n1,well,O\n2,Paris,B-LOC\n2,never,O\n2,sleeps,O\n", Options{})
	var words []string
	for _, s := range got.Sentences {
		words = append(words, s.Words...)
	}
	if strings.Join(words, " ") != "Mira sings very well Paris never sleeps" {
		t.Errorf("got %q", words)
	}
}

func TestOneColumnInACoNLLFileIsTokens(t *testing.T) {
	for _, words := range [][]string{{"don't"}, {"我们", "喜欢", "中华人民共和国"}} {
		file, err := ReadFile(writeIn(t, t.TempDir(), "my words.conll", strings.Join(words, "\n")), Options{})
		if err != nil || !slices.Equal(file.Sentences[0].Words, words) {
			t.Errorf("got %+v, %v", file, err)
		}
	}
}

func TestVectorsAndNamesAsPeopleWriteThem(t *testing.T) {
	changes := map[string]func(string) string{"spaces": replacing("\t", " "), "commas": replacing("\t", ","), "semicolons": replacing("\t", ";")}
	maps.Copy(changes, savings)
	const vectors, names = "owl\t1\t0\t0.5\nelk\t0\t1\t0\n", "LOC\tNew York\nPER\tZoë\n"
	for name, change := range changes {
		for _, top := range []string{"", "word\tx\ty\tz\n", "Vectors of 2020\n\n2 3\n"} {
			if v, err := ReadVectors(write(t, change(top+vectors)), nil); err != nil || fmt.Sprint(*v) != "{3 [owl elk] [1 0 0.5 0 1 0]}" {
				t.Errorf("%s under %q: got %v, %v", name, top, v, err)
			}
		}
		if got, err := ReadNames(write(t, change("Class\tName\n"+names))); err != nil || strings.Join(got, "\n")+"\n" != names {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, stray := range []string{"My names\n", "New York\tLOC\n", "LOC\tOslo\tchecked\n"} {
		_, err := ReadNames(write(t, stray+names))
		wantError(t, err, "f:1:", "a tab and a name")
	}
}

func TestProseIsSplitIntoSentences(t *testing.T) {
	const text = "Dr. Li met J. Smith in the U.S. Army. \"Did he?\" she\nasked. 12 agreed... or not\n\nA heading\n"
	var got []string
	for _, s := range read(t, text, Options{Format: Prose}).Sentences {
		got = append(got, strings.Join(s.Words, " "))
	}
	if want := []string{"Dr. Li met J. Smith in the U.S. Army .", `" Did he ? " she asked .`, "12 agreed ... or not", "A heading"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if file := read(t, text, Options{}); len(file.Sentences) != 3 || !strings.Contains(fmt.Sprint(file.Notes), "--format prose would split: 2") {
		t.Errorf("as lines: %+v", file)
	}
}

func TestLimitsAreNamed(t *testing.T) {
	var manyTags strings.Builder
	for i := range 2 * maxLabels {
		fmt.Fprintf(&manyTags, "(S (T%d a))\n", i)
	}
	for name, c := range map[string]struct {
		content string
		options Options
		want    string
	}{
		"blank lines": {"a O\nb O\n" + strings.Repeat("\n", 3*maxSentenceLines), Options{}, "100000 lines"},
		"long lines":  {strings.Repeat("# "+strings.Repeat("a", 1e6)+"\n", 18), Options{Format: CoNLLU}, "16777216 bytes"},
		"long text":   {strings.Repeat("+-", maxTextBytes), Options{Format: Text}, "--format prose"},
		"many words":  {strings.Repeat("a ", maxWords+1), Options{Format: Text}, "10001 words"},
		"no stop":     {strings.Repeat("and on\n", maxTextBytes), Options{Format: Prose}, "limit is 200000"},
		"many tags":   {manyTags.String(), Options{}, "3800 different pos labels"},
		"workbook":    {"PK\x03\x04\x14\x00", Options{}, "save the sheet as CSV"},
		"skip":        {entityFile, Options{Skip: -1}, "--skip must be"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := FromFiles(write(t, c.content), "", "", c.options)
			wantError(t, err, c.want)
		})
	}
}
