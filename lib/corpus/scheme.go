package corpus

import (
	"fmt"
	"strings"
)

// A Scheme writes spans as one tag a word. O is a word outside any span; the other tags are
// a letter, a hyphen and the span's label, or the letter alone if the label is empty.
type Scheme int

// The schemes. The zero value is IOB2.
const (
	IOB2  Scheme = iota // B begins every span, and I continues it
	IOB1                // I throughout, but B begins a span that touches one of the same label
	IOBES               // B, I and E for the beginning, inside and end of a span; S for a span of one word
)

var schemeNames = [...]string{IOB2: "IOB2", IOB1: "IOB1", IOBES: "IOBES"}

func (s Scheme) String() string {
	if s < 0 || int(s) >= len(schemeNames) {
		return fmt.Sprintf("Scheme(%d)", int(s))
	}
	return schemeNames[s]
}

// MarshalText writes the scheme's name.
func (s Scheme) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a scheme's name in any letter case. BIO means IOB2; BIOES, BILOU and BMES mean IOBES.
func (s *Scheme) UnmarshalText(text []byte) error {
	switch strings.ToUpper(string(text)) {
	case "IOB1":
		*s = IOB1
	case "IOB2", "BIO":
		*s = IOB2
	case "IOBES", "BIOES", "BILOU", "BMES":
		*s = IOBES
	default:
		return fmt.Errorf("unknown tag scheme %q: choose from iob1, iob2, iobes", text)
	}
	return nil
}

// Tags writes spans as the tags of a sentence of so many words. The spans must lie within it, in order, without overlap.
func (s Scheme) Tags(spans []Span, words int) []string {
	tags := make([]string, words)
	for i := range tags {
		tags[i] = "O"
	}
	for k, span := range spans {
		touches := k > 0 && spans[k-1].End == span.Start && spans[k-1].Label == span.Label
		for i := span.Start; i < span.End; i++ {
			first, last := i == span.Start, i == span.End-1
			letter := byte('I')
			switch {
			case s == IOBES && first && last:
				letter = 'S'
			case s == IOBES && last:
				letter = 'E'
			case first && (s != IOB1 || touches):
				letter = 'B'
			}
			tags[i] = joinTag(letter, span.Label)
		}
	}
	return tags
}

// TagSet lists O and then, label by label, the tags that the scheme has for it.
func (s Scheme) TagSet(labels []string) []string {
	tags := []string{"O"}
	for _, label := range labels {
		for _, letter := range []byte(s.letters()) {
			tags = append(tags, joinTag(letter, label))
		}
	}
	return tags
}

func (s Scheme) letters() string {
	if s == IOBES {
		return "BIES"
	}
	return "BI"
}

// Allows reports whether the tag to may follow the tag from. The empty string stands for the start or end of the sentence.
func (s Scheme) Allows(from, to string) bool {
	before, beforeLabel := splitTag(from)
	after, afterLabel := splitTag(to)
	for _, letter := range []byte{before, after} {
		if letter != 'O' && strings.IndexByte(s.letters(), letter) < 0 {
			return false
		}
	}
	open := before == 'B' || before == 'I'
	same := open && beforeLabel == afterLabel
	switch {
	case s == IOB1:
		return after != 'B' || same
	case after == 'I' || after == 'E':
		return same
	default:
		return s == IOB2 || !open
	}
}

// Strict returns only the spans that tags write exactly as the scheme would, and counts the others.
func (s Scheme) Strict(tags []string) (spans []Span, dropped int) {
	all, _ := Spans(tags)
	proper := s.Tags(all, len(tags))
	spans = all[:0]
	for _, span := range all {
		sound := true
		for i := span.Start; i < span.End; i++ {
			letter, _ := splitTag(tags[i])
			sound = sound && letter == proper[i][0]
		}
		if sound {
			spans = append(spans, span)
		} else {
			dropped++
		}
	}
	return spans, dropped
}

// Spans reads tags of any scheme as conlleval does: a tag that cannot continue a span begins one.
// repairs counts the spans that begin with neither B nor S and, if the sentence has an E or S, those that end with neither.
// That count says nothing about IOB1, where spans begin with I: use [Scheme.Strict] there. The result is never nil.
func Spans(tags []string) (spans []Span, repairs int) {
	spans = []Span{}
	open, closes := false, false
	for i, tag := range tags {
		letter, label := splitTag(tag)
		switch {
		case letter == 'O':
		case open && (letter == 'I' || letter == 'E') && spans[len(spans)-1].Label == label:
			spans[len(spans)-1].End++
		default:
			spans = append(spans, Span{Start: i, End: i + 1, Label: label})
		}
		open = letter == 'B' || letter == 'I'
		closes = closes || letter == 'E' || letter == 'S'
	}
	for _, span := range spans {
		first, _ := splitTag(tags[span.Start])
		last, _ := splitTag(tags[span.End-1])
		if first == 'I' || first == 'E' || closes && (last == 'B' || last == 'I') {
			repairs++
		}
	}
	return spans, repairs
}

// splitTag returns a tag's letter, one of BIESO, and its label. It knows the letters of BILOU and BMES,
// and reads a tag with no letter as I.
func splitTag(tag string) (letter byte, label string) {
	if tag == "" || tag == "O" || tag == "o" || tag == Unannotated {
		return 'O', ""
	}
	letter = tagLetter(tag)
	if letter == 0 {
		return 'I', tag
	}
	return letter, tag[min(2, len(tag)):]
}

// tagLetter returns which of B, I, E and S a tag such as B-PER, u_loc or M stands for, or else 0.
func tagLetter(tag string) byte {
	if len(tag) != 1 && (len(tag) < 3 || tag[1] != '-' && tag[1] != '_') {
		return 0
	}
	switch tag[0] {
	case 'B', 'b':
		return 'B'
	case 'I', 'i', 'M', 'm':
		return 'I'
	case 'E', 'e', 'L', 'l':
		return 'E'
	case 'S', 's', 'U', 'u':
		return 'S'
	}
	return 0
}

func joinTag(letter byte, label string) string {
	if label == "" {
		return string(letter)
	}
	return string(letter) + "-" + label
}
