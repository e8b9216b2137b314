package corpus

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// WritePredicted is [Write] for a model's answers that a person is to correct. Label Studio gets them as predictions,
// and Prodigy as tasks that nobody has accepted yet.
func WritePredicted(w io.Writer, format Format, task Task, sentences []Sentence) error {
	if !format.hasOffsets() {
		return Write(w, format, task, sentences)
	}
	passages, err := passagesOf(task, sentences)
	if err != nil {
		return err
	}
	return writePassages(w, format, passages, true)
}

// hasOffsets reports whether the format keeps text whole, and its spans as offsets.
func (f Format) hasOffsets() bool {
	return f == Doccano || f == LabelStudio || f == Prodigy || f == Brat
}

func passagesOf(task Task, sentences []Sentence) ([]*passage, error) {
	passages := make([]*passage, len(sentences))
	for i, s := range sentences {
		err := s.checkLayers()
		if err == nil {
			passages[i], err = passageOf(task, s)
		}
		if err != nil {
			return nil, fmt.Errorf("sentence %d: %w", i+1, err)
		}
	}
	return passages, nil
}

func writePassages(w io.Writer, format Format, passages []*passage, predicted bool) (err error) {
	if format == Brat {
		return errors.New("brat has two files for each text, so it is written to a folder, as convert --out does")
	}
	lines := make([]string, len(passages))
	for i, p := range passages {
		switch format {
		case Doccano:
			lines[i], err = doccanoLine(p)
		case LabelStudio:
			lines[i], err = labelStudioLine(p, predicted)
		case Prodigy:
			lines[i], err = prodigyLine(p, predicted)
		}
		if err != nil {
			return err
		}
	}
	if format == LabelStudio {
		lines = []string{"[", strings.Join(lines, ",\n"), "]"}
	}
	if len(lines) == 0 {
		return nil
	}
	return writeLines(w, lines)
}

// joinPassages makes one text with a passage a line.
func joinPassages(lines []*passage) *passage {
	whole := &passage{}
	for _, line := range lines {
		for _, span := range line.spans {
			span.Start += len(whole.text)
			span.End += len(whole.text)
			whole.spans = append(whole.spans, span)
		}
		whole.text = append(append(whole.text, line.text...), '\n')
	}
	return whole
}
