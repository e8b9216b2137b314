package metric

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// Counts are how many items (tags, spans, arguments or labelled arcs) are right, are in the gold, and were predicted.
type Counts struct {
	Correct, Gold, Predicted int
	Attached                 int // words with the right head, whatever their relation; 0 outside dependency parsing
}

func (c *Counts) add(other Counts) {
	c.Correct += other.Correct
	c.Gold += other.Gold
	c.Predicted += other.Predicted
	c.Attached += other.Attached
}

// Scores turns the counts into the percentages of a measure.
func (c Counts) Scores(measure Measure) Scores {
	s := Scores{Measure: measure}
	switch measure {
	case F1:
		s.Precision, s.Recall = percent(c.Correct, c.Predicted), percent(c.Correct, c.Gold)
		if c.Correct > 0 {
			s.F1 = 2 * s.Precision * s.Recall / (s.Precision + s.Recall)
		}
	case LAS:
		s.UAS, s.LAS = percent(c.Attached, c.Gold), percent(c.Correct, c.Gold)
	default:
		s.Accuracy = percent(c.Correct, c.Gold)
	}
	return s
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

// A Tally is the counts of each sentence of a split: all that a score or a significance test needs.
type Tally struct {
	Measure   Measure
	Sentences []Counts
}

// Total adds up the sentences.
func (t Tally) Total() Counts {
	var total Counts
	for _, counts := range t.Sentences {
		total.add(counts)
	}
	return total
}

// Scores are those of the whole split.
func (t Tally) Scores() Scores { return t.Total().Scores(t.Measure) }

// tallyPlanes is how many numbers the text form has for a sentence.
const tallyPlanes = 4

// MarshalText writes the measure, a colon, and the counts in about two characters a sentence. The zero Tally is empty text.
// The counts are varints, deflated, in base 64: all the gold counts, then the missed, the excess and the attached.
func (t Tally) MarshalText() ([]byte, error) {
	if t.Measure == "" && len(t.Sentences) == 0 {
		return []byte{}, nil
	}
	var plain []byte
	for plane := range tallyPlanes {
		for _, c := range t.Sentences {
			values := [tallyPlanes]int{c.Gold, c.Gold - c.Correct, c.Predicted - c.Correct, c.Attached}
			plain = binary.AppendVarint(plain, int64(values[plane]))
		}
	}
	var packed bytes.Buffer
	deflater, err := flate.NewWriter(&packed, flate.BestCompression)
	if err != nil {
		return nil, err
	}
	if _, err := deflater.Write(plain); err != nil {
		return nil, err
	}
	if err := deflater.Close(); err != nil {
		return nil, err
	}
	return base64.RawStdEncoding.AppendEncode([]byte(t.Measure+":"), packed.Bytes()), nil
}

// UnmarshalText reads what MarshalText wrote.
func (t *Tally) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*t = Tally{}
		return nil
	}
	name, encoded, _ := strings.Cut(string(text), ":")
	measure := Measure(name)
	if measure != Accuracy && measure != F1 && measure != LAS {
		return fmt.Errorf("damaged tally: unknown measure %.20q", name)
	}
	plain, err := io.ReadAll(flate.NewReader(base64.NewDecoder(base64.RawStdEncoding, strings.NewReader(encoded))))
	if err != nil {
		return fmt.Errorf("damaged tally: %w", err)
	}
	var values []int
	for len(plain) > 0 {
		value, size := binary.Varint(plain)
		if size <= 0 || value < 0 {
			return fmt.Errorf("damaged tally: number %d is not a count", len(values)+1)
		}
		values, plain = append(values, int(value)), plain[size:]
	}
	if len(values)%tallyPlanes != 0 {
		return fmt.Errorf("damaged tally: %d numbers do not make whole sentences", len(values))
	}
	n := len(values) / tallyPlanes
	*t = Tally{Measure: measure, Sentences: make([]Counts, n)}
	for i := range n {
		correct := values[i] - values[n+i]
		t.Sentences[i] = Counts{Correct: correct, Gold: values[i], Predicted: correct + values[2*n+i], Attached: values[3*n+i]}
	}
	return nil
}
