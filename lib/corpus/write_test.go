package corpus

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// predict streams a file through a model.
func predict(path string, task Task, model func(Sentence) Sentence) (string, error) {
	reader, err := Open(path, Options{Task: task})
	if err != nil {
		return "", err
	}
	defer reader.Close()
	var out strings.Builder
	for {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return out.String(), nil
		}
		if err == nil {
			err = record.Write(&out, task, model(record.Sentence))
		}
		if err != nil {
			return "", err
		}
	}
}

func perfect(s Sentence) Sentence { return s }

// guess fills every layer by rule.
func guess(s Sentence) Sentence {
	n := len(s.Words)
	out := Sentence{Words: Characters(s.Words...), POS: slices.Repeat([]string{"X"}, n), Entities: []Span{{0, n, "E"}}, Heads: make([]int, n)}
	for _, frame := range s.Frames {
		out.Frames = append(out.Frames, Frame{Predicate: frame.Predicate, Arguments: append([]Span{{0, 1, "A0"}}, frame.Arguments[max(len(frame.Arguments)-1, 0):]...)})
	}
	return out
}

func TestPredictionsComeBackInKind(t *testing.T) {
	for _, c := range []struct {
		task     Task
		in, want string
	}{
		{NER, "a DT B-X\r\nb NN O  \r\n\r\n\r\nc NN O", "a DT B-X B-E\nb NN O I-E\n\n\nc NN O B-E\n\n"},
		{NER, "-DOCSTART- O\n\na I-X\nb O\n\n-DOCSTART- O\n", "-DOCSTART- O O\n\na I-X I-E\nb O I-E\n\n-DOCSTART- O O\n"},
		{NER, "a\tU-X\nb\tO\n\nc\tO\n\n", "a\tU-X\tB-E\nb\tO\tL-E\n\nc\tO\tU-E\n\n"},
		{NER, "a PER\nb O\n", "a PER E\nb O E\n\n"},
		{NER, "a I-X\nb E-X\n\nc E-X\n", "a I-X I-E\nb E-X E-E\n\nc E-X E-E\n\n"},
		{NER, "en:a B-X\nen:b O\nen:c _\n", "en:a B-X B-E\nen:b O I-E\nen:c _ I-E\n\n"},
		{NER, "# id = 1\n1\ta\tO\n2\tb\tB-X\t-\tz\n\n", "# id = 1\n1\ta\tO\t-\t-\tB-E\n2\tb\tB-X\t-\tz\tI-E\n\n"},
		{NER, "word,tag\n\",\",O\nb,B-X\n,\n", "word,tag,predicted\n\",\",O,B-E\nb,B-X,I-E\n,\n"},
		{NER, "sentence,word\n1,a\n1,b\n2,c\n", "sentence,word,predicted\n1,a,B-E\n1,b,I-E\n2,c,B-E\n"},
		{NER, "Mr.\ndon't\n\nGo\n", "Mr.\tB-E\ndon't\tI-E\n\nGo\tB-E\n\n"},
		{NER, "cats NNS\nnap VBP\n", "cats NNS B-E\nnap VBP I-E\n\n"},
		{NER, "1\ta\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n", "1\ta\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No|NER=B-E\n\n"},
		{POS, "Hi!\n\nI don't.\n", "Hi\tX\n!\tX\n\nI\tX\ndo\tX\nn't\tX\n.\tX\n\n"},
		{POS, "Mira sings\nOmar hums\n", "Mira\tX\nsings\tX\n\nOmar\tX\nhums\tX\n\n"},
		{POS, "Can I\nMay I\n", "Can\tX\nI\tX\n\nMay\tX\nI\tX\n\n"},
		{POS, "a b.\nc d.\n\ne f.\ng h.\n", replacing(" ", "\tX\n", ".\n", "\tX\n.\tX\n\n")("a b.\nc d.\ne f.\ng h.\n")},
		{POS, "Play CD\n", "Play\tX\nCD\tX\n\n"},
		{POS, "So am I\n", "So\tX\nam\tX\nI\tX\n\n"},
		{POS, "Hi, Al\nOh, no\n", "Hi\tX\n,\tX\nAl\tX\n\nOh\tX\n,\tX\nno\tX\n\n"},
		{POS, conlluFile, replacing("ADP", "X", "DET", "X", "NOUN", "X", "NUM", "X")(conlluFile)},
		{POS, "", ""},
		{Dependency, "Go", "# sent_id = 1\n# text = Go\n1\tGo\t_\tX\t_\t_\t0\t_\t_\t_\n\n"},
		{Segment, "我们喜欢\n\n猫 睡觉\n", "我 们 喜 欢\n\n猫 睡 觉\n"},
		{Segment, "我\tB\n们\tE\n", "我\tB\tS\n们\tE\tS\n\n"},
		{SRL, "Mira *sings*.\n", "Mira\t-\t(A0*)\nsings\tsings\t(V*)\n.\t-\t*\n\n"},
		{SRL, "Mira -\nsings sing\n. -\n", "Mira - (A0*)\nsings sing (V*)\n. - *\n\n"},
		{SRL, propBankFile, replacing("(ARG0*)", "(A0*)", "(V*)", "*")(propBankFile)},
	} {
		if got, err := predict(write(t, c.in), c.task, guess); got != c.want || err != nil {
			t.Errorf("%s of %q:\ngot  %q, %v\nwant %q", c.task, c.in, got, err, c.want)
		}
	}
}

func TestRoundTripsAreWhole(t *testing.T) {
	files := map[string][]Task{write(t, conlluFile): {POS, Dependency, Segment}, write(t, propBankFile): {SRL, POS, Constituency}, write(t, propsFile): {SRL}}
	if mirror := os.Getenv("TRELLIS_MIRROR"); mirror != "" {
		files[filepath.Join(mirror, "ud-en-ewt/en_ewt-ud-dev.conllu.gz")] = []Task{POS, Dependency}
		files[filepath.Join(mirror, "propbank-ewt/ewt.dev.conll.gz")] = []Task{SRL, Constituency}
	}
	for path, tasks := range files {
		src, err := openSource(path, "")
		if err != nil {
			t.Fatal(err)
		}
		src.peek(1e6)
		want := strings.Join(src.ahead, "\n") + "\n"
		src.close()
		for _, task := range tasks {
			if got, err := predict(path, task, perfect); got != want || err != nil {
				t.Errorf("%s changed in a round trip for %s: %v", path, task, err)
			}
		}
	}
}

func TestWriteIsReadBack(t *testing.T) {
	for format, content := range map[Format]string{
		Columns: "Zoë\tB-PER\n12 500\tO\n", CoNLLU: conlluFile, PropBank: propBankFile, Props: propsFile, Segmented: "我们 喜欢 猫\n",
	} {
		want := read(t, content, Options{})
		var out strings.Builder
		if err := Write(&out, format, want.Task, want.Sentences); err != nil {
			t.Fatal(err)
		}
		if got := read(t, out.String(), Options{}); !reflect.DeepEqual(got.Sentences, want.Sentences) {
			t.Errorf("%s came back as %+v", format, got.Sentences)
		}
	}
}

func TestWritersRefuseWhatWouldBreak(t *testing.T) {
	wantError(t, Write(io.Discard, CoNLLU, POS, []Sentence{{Words: []string{"a\tb"}}}), "sentence 1", "separator")
	wantError(t, Write(io.Discard, Columns, NER, []Sentence{{Words: []string{"a"}, Entities: []Span{{0, 2, "X"}}}}), "outside")
	wantError(t, Write(io.Discard, Text, POS, []Sentence{{}}), "without words")
	_, err := predict(write(t, entityFile), POS, func(Sentence) Sentence { return Sentence{POS: []string{"X"}} })
	wantError(t, err, "f:1:", "1 tags for 4 words")
}

func TestReaderKeepsLittleInMemory(t *testing.T) {
	reader, err := Open(write(t, strings.Repeat(entityFile, 50000)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	sentences := 0
	for _, err = reader.Next(); err == nil; _, err = reader.Next() {
		if sentences++; cap(reader.src.ahead) > blockBytes {
			t.Fatalf("%d lines are held after %d sentences", cap(reader.src.ahead), sentences)
		}
	}
	if !errors.Is(err, io.EOF) || sentences != 100000 {
		t.Errorf("%d sentences, then %v", sentences, err)
	}
}
