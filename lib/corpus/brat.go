package corpus

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// brat keeps a text in NAME.txt, and its annotations in NAME.ann, one a line.

var bratSpan = regexp.MustCompile(`^T\S*\t(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?$`)

// bratFiles keeps only the .ann files, if any has its text beside it. It counts the others, but for those texts and brat's settings.
func bratFiles(paths []string) (kept []string, others int) {
	all := map[string]bool{}
	for _, path := range paths {
		all[path] = true
	}
	paired := 0
	settings := 0
	for _, path := range paths {
		if stem, ok := strings.CutSuffix(path, ".ann"); ok {
			kept = append(kept, path)
			if all[stem+".txt"] {
				paired++
			}
		} else if filepath.Ext(path) == ".conf" {
			settings++
		}
	}
	if paired == 0 {
		return paths, 0
	}
	return kept, len(paths) - len(kept) - paired - settings
}

// openBrat reads the annotations in hand with the text beside them.
func (r *Reader) openBrat(e *exchange) error {
	stem, ok := strings.CutSuffix(r.src.name, ".ann")
	if !ok {
		return fmt.Errorf("%s: for brat standoff, give a file NAME.ann with NAME.txt beside it, or their folder", r.src.name)
	}
	text, err := wholeText(stem+".txt", r.options.Encoding)
	if err != nil {
		return fmt.Errorf("%s: brat standoff needs its text: %w", r.src.name, err)
	}
	p := &passage{name: filepath.Base(stem), text: []rune(text)}
	src := r.src
	for line, ok := src.next(); ok; line, ok = src.next() {
		if err := readBratLine(p, line, &e.tally); err != nil {
			return src.errorAt(src.number, err)
		}
	}
	given := false
	r.syntax = &itemSyntax{exchange: e, next: func() (item, error) {
		if given {
			return item{}, io.EOF
		}
		given = true
		return item{line: 1, passage: p}, nil
	}}
	return src.err
}

// wholeText keeps a file's line ends as they are, since offsets count them.
func wholeText(path, encoding string) (string, error) {
	src, err := openSource(path, encoding)
	if err != nil {
		return "", err
	}
	defer src.close()
	text, err := io.ReadAll(io.LimitReader(src.rest(), maxSentenceBytes+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", path, err)
	case len(text) > maxSentenceBytes:
		return "", fmt.Errorf("%s is over the limit of %d bytes", path, maxSentenceBytes)
	case !utf8.Valid(text):
		return "", fmt.Errorf("%s has bytes that are not UTF-8: %s", path, src.advice)
	}
	return string(text), nil
}

func readBratLine(p *passage, line string, counts *tally) error {
	if trim(line) == "" {
		return nil
	}
	if strings.ContainsAny(line[:1], "REAMN#*") && strings.Contains(line, "\t") {
		counts.add("relations, events, attributes and notes, which are not read", 1)
		return nil
	}
	parts := bratSpan.FindStringSubmatch(line)
	if parts == nil {
		return fmt.Errorf("%.60q is not a line of brat standoff, such as \"T1\\tPER 0 4\\tMira\"", line)
	}
	var pieces []Span
	for offsets := range strings.SplitSeq(parts[2], ";") {
		piece := Span{Label: parts[1]}
		if _, err := fmt.Sscanf(offsets, "%d %d", &piece.Start, &piece.End); err != nil {
			return fmt.Errorf("the offsets %s: %w", offsets, err)
		}
		// brat breaks a span at each line break, so pieces with only white space between them are one.
		if last := len(pieces) - 1; last >= 0 {
			if gap := (Span{Start: pieces[last].End, End: piece.Start}); p.holds(gap) && strings.TrimSpace(p.at(gap)) == "" {
				pieces[last].End = piece.End
				continue
			}
		}
		pieces = append(pieces, piece)
	}
	if !strings.Contains(parts[2], ";") {
		return p.mark(pieces[0], parts[3])
	}
	if len(pieces) > 1 {
		counts.add("discontinuous spans, each piece of which is read as a span", 1)
	}
	for _, piece := range pieces {
		if err := p.mark(piece, ""); err != nil {
			return err
		}
	}
	return nil
}

// bratAnnotations writes the .ann file of a passage.
func bratAnnotations(p *passage) (string, error) {
	var lines strings.Builder
	for i, span := range p.spans {
		if strings.ContainsFunc(span.Label, unicode.IsSpace) {
			return "", fmt.Errorf("brat cannot hold the label %q, for it has a space", span.Label)
		}
		var offsets, quotes []string
		start := span.Start
		for at := start; at <= span.End; at++ {
			if at < span.End && p.text[at] != '\n' && p.text[at] != '\r' {
				continue
			}
			if at > start || at == span.End && offsets == nil {
				offsets = append(offsets, fmt.Sprintf("%d %d", start, at))
				quotes = append(quotes, string(p.text[start:at]))
			}
			start = at + 1
		}
		fmt.Fprintf(&lines, "T%d\t%s %s\t%s\n", i+1, span.Label, strings.Join(offsets, ";"), strings.Join(quotes, " "))
	}
	return lines.String(), nil
}

// writeBrat makes a new folder with two files a passage, numbered in order, and an annotation.conf that lists the labels.
func writeBrat(folder string, passages []*passage) (err error) {
	annotations := make([]string, len(passages))
	var labels []string
	for i, p := range passages {
		if annotations[i], err = bratAnnotations(p); err != nil {
			return err
		}
		for _, span := range p.spans {
			labels = append(labels, span.Label+"\n")
		}
	}
	if err := os.Mkdir(folder, 0o750); err != nil {
		return err
	}
	write := func(name, content string) error {
		return os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600)
	}
	digits := len(strconv.Itoa(len(passages)))
	for i, p := range passages {
		stem := fmt.Sprintf("%0*d", digits, i+1)
		if err := errors.Join(write(stem+".txt", string(p.text)), write(stem+".ann", annotations[i])); err != nil {
			return err
		}
	}
	slices.Sort(labels)
	return write("annotation.conf", "[entities]\n"+strings.Join(slices.Compact(labels), "")+"[relations]\n[events]\n[attributes]\n")
}
