package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const namesFile = "Mira B-PER\nHolt I-PER\nvisited O\nOslo B-LOC\n. O\n\nRain O\nhit O\nPort B-LOC\nElm I-LOC\n. O\n\nTomas B-PER\nsings O\n. O\n"

func TestOtherSpellingsOfSpansAreRefused(t *testing.T) {
	bare := replacing("B-", "", "I-", "")
	for name, c := range map[string]struct{ content, want string }{
		"dash for O":    {replacing(" O\n", " -\n")(namesFile), `f:3: "-"`},
		"word for O":    {replacing(" O\n", " OTHER\n")(namesFile), `f:3: "OTHER"`},
		"letter last":   {replacing("B-PER", "PER-B", "I-PER", "PER-I", "B-LOC", "LOC-B", "I-LOC", "LOC-I")(namesFile), `f:1: "PER-B"`},
		"small, last":   {replacing("B-PER", "drug_b", "I-PER", "drug_i", "B-LOC", "dose_b", "I-LOC", "dose_i", " O\n", " o\n")(namesFile), `f:1: "drug_b"`},
		"colon":         {replacing("-", ":")(namesFile), `f:1: "B:PER"`},
		"en dash":       {replacing("-", "–")(namesFile), `f:1: "B–PER"`},
		"no hyphen":     {replacing("-", "")(namesFile), `f:1: "BPER"`},
		"spelt out":     {replacing("B-", "Begin-", "I-", "Inside-")(namesFile), `f:1: "Begin-PER"`},
		"bare, zero":    {replacing(" O\n", " 0\n")(bare(namesFile)), "not a tag"},
		"bare, unknown": {replacing(" O\n", "\tnone\n", " ", "\t", "PER", "drug", "LOC", "dose")(bare(namesFile)), `"none" is the tag of most words`},
		"numbers":       {"Mira\t1\nHolt\t2\nsings\t0\n\nOslo\t5\nsleeps\t0\n", "the tags are numbers"},
		"after POS":     {"Mira NNP 1\nsings VBZ 0\n", "column 3 are of no known kind"},
		"two levels":    {replacing("I-LOC", "I-LOC+B-PER")(namesFile), "second tag"},
		"zero, first":   {"B-PER Mira\n0 sings\n0 well\n\nB-LOC Oslo\n0 sleeps\n", `f:2: "0"`},
		"zero, chunks":  {"He PRP B-NP\nran VBD B-VP\n. . 0\n", `f:3: "0"`},
		"late O":        {strings.Repeat("Mira B-PER\nsings _\n\n", sampleLines) + "Go O\n", "f:6001: column 2 has its first O"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := ReadFile(write(t, c.content), Options{})
			wantError(t, err, c.want)
		})
	}
	languages := "I en\nlike en\nthe en\nfiesta es\n\nwe en\nbailamos es\n"
	_, err := ReadFile(write(t, replacing(" ", "\t")(languages)), Options{})
	wantError(t, err, "--task pos")
	if got := Labels(POS, read(t, replacing(" ", "\t")(languages), Options{Task: POS}).Sentences); !slices.Equal(got, []string{"en", "es"}) {
		t.Errorf("with the flag, the tags are %q", got)
	}
}

func TestWordsThatHoldMoreAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"Mira_NNP sings_VBZ ._.\nGo_VB\n":                        "word/TAG",
		"Mira|NNP|B-PER sings|VBZ|O\nGo|VB|O home|NN|O\n":        "word/TAG",
		"NNP/Mira VBZ/sings ./.\n":                               "word/TAG",
		"我们_PN 喜欢_VV 猫_NN\n他_PN 唱歌_VV\n":                         "word/TAG",
		"我们/喜欢/猫\n他/唱歌\n天/黑/了\n":                                 "word/TAG",
		"Mira/NNP B-PER\nsings/VBZ O\nwell/RB O\n":               "--format columns",
		"w=Mira B-PER\nw=sings O\nw=well O\n":                    "markers",
		"Mira/NNP\nsings/VBZ\n./.\n\nGo/VB\nhome/NN\n":           "word/TAG",
		"text,label\nit is good,pos\nit is bad,neg\nso so,neg\n": "whole sentences",
		"N\tcats\nV\tnap\n\nN\tdogs\nV\tbark\nN\tsongs\n":        "5 different tags but only 2 different words",
		"d1\tMira\tB-PER\nd1\tsings\tO\nd1\twell\tO\n":           "name the columns",
	} {
		_, err := ReadFile(write(t, content), Options{})
		wantError(t, err, want)
	}
	_, err := predict(write(t, "Mira/np sings/vvz ./y\n"), POS, guess)
	wantError(t, err, "word/TAG", "--format wordtag", "--format text")
	named := read(t, "a/b B-X\nc/d O\ne/f O\n", Options{Format: Columns})
	if named.Sentences[0].Words[0] != "a/b" || len(named.Notes) != 1 {
		t.Errorf("with the format named, got %+v", named)
	}
}

func TestTextAndColumnsAreToldApartOrRefused(t *testing.T) {
	for content, want := range map[string]Format{
		"Mira sings\nOmar hums\nAna naps\n":                      Text,
		"I like NYC\nYou like LA\nWe like DC\n":                  Text,
		"Hello!\nThanks.\nBye.\n":                                Text,
		"Send an e-mail\nWrite an e-book\n":                      Text,
		"Turn it on\nTurn it off\nSwitch it on\n":                Text,
		"der ART\nHund NN\n\ndie ART\nKatze NN\n":                Columns,
		"我们 r\n喜欢 v\n\n他 r\n唱歌 v\n":                              Columns,
		"我们 喜欢\n他 唱歌\n":                                          Segmented,
		"I am ok\nWe are OK\nIt is O\n":                          "",
		"MIRA LIVES IN OSLO\nTOM WORKS AT IBM\nANA FLEW TO LA\n": "",
		"Play the CD\nBuy a CD\n":                                "",
		"NNP Mira\nVBZ sings\n":                                  Columns,
		"Visit NYC\nCall IBM\nLeave LA\n":                        "",
		"Mira sings\nOmar hums\n\nAna naps\nLeo runs\n":          "",
		"17\tMira sings well\n18\tOmar hums a slow tune\n":       "",
	} {
		file, err := ReadFile(write(t, content), Options{})
		if want == "" {
			wantError(t, err, "--format columns", "--format text")
		} else if err != nil || file.Format != want {
			t.Errorf("%q: want %s, got %+v, %v", content, want, file, err)
		}
	}
}

func TestAdviceIsGivenOnlyWhereItHelps(t *testing.T) {
	for name, c := range map[string]struct{ content, want, never string }{
		"xz":            {"\xfd7zXZ\x00\x00\x04", "compressed with xz", "--encoding"},
		"zstd":          {"\x28\xb5\x2f\xfd\x04\x58", "compressed with zstd", "--encoding"},
		"pickle":        {"\x80\x04\x95\x0b\x00\x00\x00\x00\x00\x00\x00", "binary file", "--encoding"},
		"xml":           {"<?xml version=\"1.0\"?>\n<text>Mira sings</text>\n", "XML", "--skip"},
		"uneven rows":   {"Mira\n" + namesFile + "Go home O\n", "f:1:", "--skip"},
		"two headers":   {"Names\nv2\n" + namesFile, "--skip 2", "--skip 1"},
		"best of three": {"# probability\t0.9\t0.1\nMira\tS-PER\tO\n\n", "give eval the gold file", "--skip"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := ReadFile(write(t, c.content), Options{})
			wantError(t, err, c.want)
			if strings.Contains(fmt.Sprint(err), c.never) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestUnderscoreIsUnannotatedOrOutside(t *testing.T) {
	partial := read(t, "Mira NNP B-PER\nHolt _ _\nsings VBZ O\nwell _ _\n", Options{})
	s := partial.Sentences[0]
	if !slices.Equal(s.UnannotatedEntities, []int{1, 3}) || s.Annotated(POS, 1) || !s.Annotated(NER, 2) || !strings.HasSuffix(partial.Notes[0], ": 2") {
		t.Errorf("got %+v", partial)
	}
	if got := Labels(POS, partial.Sentences); !slices.Equal(got, []string{"NNP", "VBZ"}) {
		t.Errorf("the labels are %q", got)
	}
	whole := s
	whole.UnannotatedEntities = nil
	if (&Corpus{Train: []Sentence{s}}).Hash() == (&Corpus{Train: []Sentence{whole}}).Hash() {
		t.Error("the hash does not tell _ from O")
	}
	for _, format := range []Format{Columns, CoNLLU} {
		var out strings.Builder
		if err := Write(&out, format, NER, partial.Sentences); err != nil {
			t.Fatal(err)
		}
		if back := read(t, out.String(), Options{Task: NER}).Sentences[0]; !slices.Equal(back.UnannotatedEntities, []int{1, 3}) {
			t.Errorf("%s came back as %+v", format, back)
		}
	}
	outside := read(t, replacing(" O\n", " _\n")(namesFile), Options{})
	if stats := Describe(outside.Task, outside.Sentences); stats.Unannotated != 0 || stats.Labels["LOC"] != 2 || len(outside.Notes) != 1 {
		t.Errorf("with no O, got %+v and %q", stats, outside.Notes)
	}
	untagged := read(t, conlluFile+"1\tJa\t_\t_\t_\t_\t0\troot\t_\t_\n", Options{Task: POS})
	if got := untagged.Sentences[2].POS; !slices.Equal(got, []string{Unannotated}) {
		t.Errorf("a sentence without tags has %q", got)
	}
}

func TestCorporaThatWouldMisleadAreRefusedOrNoted(t *testing.T) {
	const noNames = "Rain O\nfalls O\n\n"
	_, err := FromFiles(write(t, noNames+"Mira B-PER\n"), "", "", Options{})
	wantError(t, err, "0 spans")
	c, err := FromPaths(Paths{
		Train: []string{write(t, noNames), write(t, namesFile)},
		Dev:   []string{write(t, "Go O\n")},
		Test:  []string{write(t, noNames+"Ada B-PER\n")},
	}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"dev has no ner labels, so its score is always 0", "test sentences that are also in training: 1 of 2"}; !slices.Equal(c.Notes, want) {
		t.Errorf("the notes are %q", c.Notes)
	}
}

func TestThePredictedTaskIsScored(t *testing.T) {
	const spanish = "El da B-LOC\ngato nc O\n"
	arcs := func(tag string, head int) string {
		return fmt.Sprintf("1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n2\tb\t_\t%s\t_\t_\t%d\tdep\t_\t_\n", tag, head)
	}
	for _, c := range []struct {
		gold, predicted string
		want            Task
	}{
		{spanish, "El da B-LOC nc\ngato nc O nc\n", POS},
		{"El da B-LOC nc\ngato nc O nc\n", "", POS},
		{spanish, "El nc B-LOC\ngato nc O\n", POS},
		{"a DT B-NP\nb NN O\n", "a\tO\nb\tO\n", Chunk},
		{"a B-X _\nb _ _\nc B-X _\n", "", NER},
		{"a Drug Drug\nb O Drug\nc O Drug\n", "", NER},
		{arcs("X", 1), arcs("X", 0), Dependency},
		{arcs("X", 1), arcs("NOUN", 1), POS},
		{"1\ta\t_\t_\tDT\t_\t0\troot\t_\t_\n", "1\ta\t_\tDT\tDT\t_\t0\troot\t_\t_\n", POS},
		{arcs("_", 1), arcs("NOUN", 1), Dependency},
		{"我们\tr\n喜欢\tv\n\n他\tr\n唱歌\tv\n", "我\n们\n喜欢\n\n他\n唱歌\n", Segment},
	} {
		predicted := ""
		if c.predicted != "" {
			predicted = write(t, c.predicted)
		}
		if p, err := ReadPair(write(t, c.gold), predicted, Options{}); err != nil || p.Task != c.want {
			t.Errorf("%q and %q: got %+v, %v", c.gold, c.predicted, p, err)
		}
	}
	for _, c := range []struct{ gold, predicted, want string }{
		{"a B-LOC B-LOC B-LOC\nb B-PER O O\n", "", "--columns word,ner,_,ner or --columns word,_,ner,ner"},
		{spanish, "El da B-LOC Art\ngato nc O N\n", "a copy of the gold's"},
		{"a DT 1\nb NN 0\n", "a DT 0\nb NN 0\n", "a copy of the gold's"},
		{"a B-PER\nb O\n", "a B-PER DT\nb O NN\n", "no pos annotation"},
		{arcs("X", 1), replacing("_\n", "NER=O\n")(arcs("X", 1)), "no ner annotation"},
	} {
		predicted := ""
		if c.predicted != "" {
			predicted = write(t, c.predicted)
		}
		_, err := ReadPair(write(t, c.gold), predicted, Options{})
		wantError(t, err, c.want)
	}
}
