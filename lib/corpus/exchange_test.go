package corpus

import (
	"fmt"
	"strings"
	"testing"
)

// bracketed shows sentences as "[PER Mira] sings | ...".
func bracketed(task Task, sentences []Sentence) string {
	var lines []string
	for _, s := range sentences {
		words := append([]string(nil), s.Words...)
		for _, span := range s.Spans(task) {
			words[span.Start] = "[" + span.Label + " " + words[span.Start]
			words[span.End-1] += "]"
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, " | ")
}

func wantNotes(t *testing.T, notes []string, want ...string) {
	t.Helper()
	if len(notes) != len(want) {
		t.Fatalf("the notes are %q, want %q", notes, want)
	}
	for i, note := range notes {
		if !strings.HasSuffix(note, want[i]) {
			t.Errorf("the note %q does not end with %q", note, want[i])
		}
	}
}

func TestExportsInJSONAreRecognisedAndRead(t *testing.T) {
	const labels = `{"type":"labels","from_name":"label","to_name":"text","value":`
	for name, c := range map[string]struct {
		format  Format
		content string
		notes   []string
	}{
		"names":   {HuggingFace, `{"id":"0","tokens":["😀","Mira","Holt","sings"],"ner_tags":["O","B-PER","I-PER","O"]}`, nil},
		"numbers": {HuggingFace, `[{"tokens":["😀","Mira","Holt","sings"],"pos_tags":[4,9,9,7],"ner_tags":[0,1,2,0]}]`, []string{"unsound: 1"}},
		"triples": {Doccano, `{"id":1,"text":"😀 Mira Holt sings","label":[[2,11,"PER"]],"Comments":[]}`, nil},
		"objects": {Doccano, `{"text":"😀 Mira Holt sings","entities":[{"id":3,"label":"PER","start_offset":2,"end_offset":11}],"relations":[{}]}`, []string{"not read: 1"}},
		"full": {LabelStudio, "[\n {\n" + `"id":1,"data":{"body":"😀 Mira Holt sings"},"annotations":[{"result":[]},{"result":[` + labels +
			`{"start":2,"end":11,"text":"Mira Holt","labels":["PER"]}},{"type":"relation"}]},{"was_cancelled":true,"result":[]}]},{"data":{"body":"To do"},"annotations":[]}]`,
			[]string{"its last: 1", "not read: 1", "annotated them: 1"}},
		"minimal, UTF-16": {LabelStudio, `[{"text":"😀 Mira Holt sings","id":1,"label":[{"start":3,"end":12,"text":"Mira Holt","labels":["PER"]}],"annotation_id":7}]`, nil},
		"answers": {Prodigy, `{"text":"😀 Mira Holt sings","spans":[{"start":2,"end":11,"label":"PER"}],"answer":"accept"}` + "\n" +
			`{"text":"No","spans":[],"answer":"reject"}`, []string{"rejected or ignored: 1"}},
		"one long line": {Doccano, `[{"text":"😀 Mira Holt sings","label":[[2,11,"PER"]],"meta":"` + strings.Repeat("x", 2*maxLineBytes) + `"}]`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			file := read(t, c.content, Options{TagNames: []string{"O", "B-PER", "I-PER"}})
			if got := bracketed(file.Task, file.Sentences); file.Format != c.format || got != "😀 [PER Mira Holt] sings" {
				t.Errorf("read as %s: %s", file.Format, got)
			}
			wantNotes(t, file.Notes, c.notes...)
		})
	}
}

func TestSpansMoveFromCharactersToWords(t *testing.T) {
	for _, c := range []struct{ text, spans, want, note string }{
		{"An Oslo-based firm", `[3,7,"LOC"]`, "An [LOC Oslo-based] firm", "whole of it: 1"},
		{"Oslo-Bergen line", `[0,5,"LOC"],[5,11,"LOC"]`, "[LOC Oslo-] [LOC Bergen] line", "between them: 1"},
		{"Bank of Oslo fell", `[8,12,"LOC"],[0,12,"ORG"],[0,12,"FAC"]`, "[ORG Bank of Oslo] fell", "the earlier: 2"},
		{"Mira  sings", `[4,6,"PER"],[2,2,"PER"]`, "Mira sings", "no word: 2"},
		{`Go. See Yahoo! News\nnow`, `[7,20,"ORG"]`, "Go . | See [ORG Yahoo ! News] | now", ""},
		{"他在北京。好", `[2,4,"LOC"]`, "他 在 [LOC 北 京] 。 | 好", ""},
	} {
		file := read(t, fmt.Sprintf(`{"text":"%s","label":[%s]}`, c.text, c.spans), Options{})
		if got := bracketed(NER, file.Sentences); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
		wantNotes(t, file.Notes, said(c.note)...)
	}
}

func TestFaultsInJSONNameTheirEntry(t *testing.T) {
	const sound = `{"text":"Go","label":[]}`
	for content, want := range map[string]string{
		sound + "\n\n" + `{"text":"Go","label":[[0,3,"X"]]}`: "f:3: entry 2: the span X from 0 to 3 is not within",
		sound + "\n" + `{"text":"Go",`:                       "f:2: entry 2: cannot read it as JSON",
		"[" + sound:                                          "cut short",
		"[" + sound + ",":                                    "entry 2",
		`{"text":"Go","label":["positive"]}`:                 "not a span of doccano",
		`{"tokens":["a"],"ner_tags":[0]}`:                    "--tag-names",
		`{"tokens":["a"],"ner_tags":["O","O"]}`:              "2 ner tags for 1 tokens",
		`{"text":"Go on","spans":[{"start":0,"end":2,"label":"X","text":"on"}]}`: `quotes "on"`,
	} {
		_, err := ReadFile(write(t, content), Options{})
		wantError(t, err, want)
	}
}

func TestOtherToolsFormatsReadBack(t *testing.T) {
	sentences := read(t, namesFile, Options{}).Sentences
	for _, format := range []Format{HuggingFace, Doccano, LabelStudio, Prodigy} {
		var out strings.Builder
		if err := Write(&out, format, NER, sentences); err != nil {
			t.Fatal(err)
		}
		file := read(t, out.String(), Options{Task: NER})
		if got := bracketed(NER, file.Sentences); file.Format != format || got != bracketed(NER, sentences) {
			t.Errorf("%s reads back as %s: %s", format, file.Format, got)
		}
	}
}

func TestPredictionsAreWrittenForCorrection(t *testing.T) {
	sentences := []Sentence{{Words: []string{"é", "Oslo"}, Entities: []Span{{Start: 1, End: 2, Label: "LOC"}}}}
	for format, want := range map[Format]string{
		Doccano: `{"text":"é Oslo","label":[[2,6,"LOC"]]}`,
		LabelStudio: "[\n" + `{"data":{"text":"é Oslo"},"predictions":[{"result":[{"from_name":"label","to_name":"text","type":"labels",` +
			`"value":{"start":2,"end":6,"text":"Oslo","labels":["LOC"]}}]}]}` + "\n]",
		Prodigy: `{"text":"é Oslo","tokens":[{"text":"é","start":0,"end":1,"id":0,"ws":true},{"text":"Oslo","start":2,"end":6,"id":1,"ws":false}],` +
			`"spans":[{"start":2,"end":6,"token_start":1,"token_end":1,"label":"LOC"}]}`,
	} {
		var out strings.Builder
		if err := WritePredicted(&out, format, NER, sentences); err != nil || out.String() != want+"\n" {
			t.Errorf("%s: %s, %v", format, out.String(), err)
		}
	}
}
