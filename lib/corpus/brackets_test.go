package corpus

import (
	"slices"
	"strings"
	"testing"
)

func linesOfTrees(file *File) string {
	var lines []string
	for _, s := range file.Sentences {
		lines = append(lines, s.Tree.String())
	}
	return strings.Join(lines, "\n")
}

// dialects are small files in the manner of each treebank, their trees, and what a note must say.
var dialects = map[string][3]string{
	"traces":         {"(S (NP-SBJ-1 (-NONE- *)) (VP (VB Wait)))", "(TOP (S (VP (VB Wait))))", "removed: 1"},
	"traces alone":   {"(S (NP (-NONE- *T*-1)))\n(TOP (UH Oh))", "(TOP (UH Oh))", "skipped: 1"},
	"real stars":     {"(ROOT (NP (SYM *) (CD 0) (SYM \\)))", "(TOP (NP (SYM *) (CD 0) (SYM \\)))", ""},
	"whole labels":   {"( (NP=1 (-LRB- -LCB-) (CD 1\\/2) (N-D x)))", "(TOP (NP (-LRB- {) (CD 1/2) (N-D x)))", ""},
	"unary chain":    {"(TOP (NP (NP (NP (NN a)))))", "(TOP (NP (NP (NP (NN a)))))", ""},
	"two wrappers":   {"( (TOP (NP (NN a))))", "(TOP (NP (NN a)))", ""},
	"joined files":   {"(ROOT (UH Oh))(ROOT\n(UH Ah)) (X(UH Eh))", "(TOP (UH Oh))\n(TOP (UH Ah))\n(TOP (X (UH Eh)))", ""},
	"markup":         {"<DOC>\n<S ID=1>\n( (NP (NN 猫)))\n</S>\n# end\n", "(TOP (NP (NN 猫)))", "markup between the trees: 4"},
	"title":          {"My trees\n\n(NP\t(NN\ta))\n", "(TOP (NP (NN a)))", "title"},
	"small letters":  {"(root (np-sbj (dt the) (nn owl)))", "(TOP (NP (DT the) (NN owl)))", "capitals"},
	"no-break space": {"(NP (CD 12\u00a0500))", "(TOP (NP (CD 12\u00a0500)))", ""},
	"historical": {
		"( (CODE <P_1>))\n( (META (NP-SBJ;*X* *pro*) (C 0) (NUM 0) (VB-1 oni^poor) (CODE <lb>) (NP\u3000(N a-b) (PON <$$paren>))) (ID X,.1))",
		"(TOP (META (NUM 0) (VB oni) (NP (N a-b) (PON -RRB-))))", "skipped: 1",
	},
	"historical, no ID": {"(IP-MAT (NP-SBJ *pro*) (VB go))", "(TOP (IP (VB go)))", "removed: 1"},
	"lemma suffix":      {"( (IP-MAT (N-N hestur$-hestur) (, -) (. .-.)) (ID X,.1))", "(TOP (IP (N-N hestur$) (, -) (. .)))", "lemmas"},
	"lemma after word":  {"(\n (S (sn.e-SUJ *0*) (grup.verb* (vm canta cantar)) (Fpa -Fpa- -Fpa-)))", "(TOP (S (grup.verb* (vm canta)) (Fpa -LRB-)))", "lemmas"},
	"lemma node": {
		"( (META (ID-CORPUS 1) (COMMENT ))\n (S0 (S-MAIN) (NP (person Ada Ólafs (lemma Ada Ólafs) (exp_seg a-b)) (grm \\))))\n (grm .))",
		"(TOP (S0 (NP (person Ada_Ólafs) (grm -RRB-))) (grm .))", "",
	},
}

func TestTreebankDialects(t *testing.T) {
	for name, c := range dialects {
		t.Run(name, func(t *testing.T) {
			file := read(t, c[0], Options{})
			if notes := strings.Join(file.Notes, "\n"); file.Task != Constituency || linesOfTrees(file) != c[1] || !strings.Contains(notes, c[2]) || c[2] == "" && notes != "" {
				t.Errorf("got %s with the notes %q", linesOfTrees(file), notes)
			}
		})
	}
}

func TestBracketsInTextAreNotTrees(t *testing.T) {
	for content, want := range map[string]Format{
		"(See below) and (above (too)).\n(1) Go home.\n": Text,
		"( ( O\na DT O\n) ) O\n":                         Columns,
	} {
		if got := read(t, content, Options{}).Format; got != want {
			t.Errorf("%q is read as %s", content, got)
		}
	}
}

// flat parses every sentence as one phrase.
func flat(s Sentence) Sentence {
	phrase := &Tree{Label: "X"}
	for _, word := range s.Words {
		phrase.Children = append(phrase.Children, &Tree{Label: "T", Word: word})
	}
	return Sentence{Tree: &Tree{Label: topLabel, Children: []*Tree{phrase}}}
}

func TestTreesComeBackOneALine(t *testing.T) {
	for in, want := range map[string]string{
		"( (NP\n (-LRB- -LCB-)\n (CD 1\\/2)))\n\n( (UH Oh))": "(TOP (X (T -LCB-) (T 1\\/2)))\n(TOP (X (T Oh)))\n",
		"Go (now)!\n\nOh no\n":                               "(TOP (X (T Go) (T -LRB-) (T now) (T -RRB-) (T !)))\n(TOP (X (T Oh) (T no)))\n",
		"f(x)\tNN\n12 500\tCD\n":                             "(TOP (X (T f-LRB-x-RRB-) (T 12_500)))\n",
		strings.Split(conlluFile, "\n\n")[0]:                 "(TOP (X (T in) (T dem) (T Haus)))\n",
	} {
		if got, err := predict(write(t, in), Constituency, flat); got != want || err != nil {
			t.Errorf("%q: got %q, %v", in, got, err)
		}
	}
	words := []string{"(", "f(x)", ":)"}
	line := flat(Sentence{Words: words}).Tree.String()
	if back := read(t, line, Options{}).Sentences[0]; line != "(TOP (X (T -LRB-) (T f-LRB-x-RRB-) (T :-RRB-)))" || !slices.Equal(back.Words, words) {
		t.Errorf("%s came back as %q", line, back.Words)
	}
}

func TestParseBitsAreRootedInTOP(t *testing.T) {
	for bit, want := range map[string]string{"(S-TPC*)": "(TOP (S (UH Oh)))", "(ROOT*)": "(TOP (UH Oh))", "*": "(TOP (UH Oh))"} {
		if got := linesOfTrees(read(t, "d 0 0 Oh UH "+bit+" - -\n", Options{})); got != want {
			t.Errorf("%s gave %s", bit, got)
		}
	}
}

func TestFaultyTrees(t *testing.T) {
	const sound = "(S (NN a))\n"
	for content, want := range map[string][]string{
		sound + "(S\n (NN a)\n":                  {"f:2:", "never closed"},
		"( (S (NN a))\n( (S (NN b)))\n)":         {"f:2:", "closing bracket missing"},
		sound + "(S (NN a)))\n":                  {"f:2:", "too many"},
		sound + "(S\n(NP the owl))":              {"f:3:", `"owl"`, "own tag"},
		sound + "(S (NN a) b)":                   {"f:2:", `"b"`},
		sound + "(S (X) (NN a))":                 {"f:2:", "a tag and a word"},
		sound + sound + "stray\n":                {"f:3:", "outside any tree"},
		sound + strings.Repeat("(S ", 1001):      {"f:2:", "limit of 1000"},
		"(S" + strings.Repeat(" (X a)\n", 60000): {"f:1:", "limit"},
	} {
		_, err := ReadFile(write(t, content), Options{})
		wantError(t, err, want...)
	}
}

func TestAFolderOfTreesInAnotherTagSet(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.psd", "b.psd", "c.psd"} {
		writeIn(t, dir, name, "( (IP (NP *pro*) (V fer) (PUN .)) (ID 1))")
	}
	c, err := FromFiles(dir, "", "", Options{})
	if err != nil {
		t.Fatal(err)
	}
	notes := strings.Join(c.Notes, "\n")
	if !slices.Equal(c.Punctuation, []string{"PUN"}) || !strings.Contains(notes, "marks: PUN") || !strings.Contains(notes, "a.psd and 2 more: empty elements, such as traces, that are removed: 3") {
		t.Errorf("got %q with the notes %q", c.Punctuation, notes)
	}
}
