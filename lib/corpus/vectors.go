package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Vectors are word vectors in the order of their file.
type Vectors struct {
	Dim    int
	Words  []string
	Values []float32 // [len(Words), Dim], row by row
}

// Row returns the vector of Words[i].
func (v *Vectors) Row(i int) []float32 { return v.Values[i*v.Dim : (i+1)*v.Dim] }

// ReadVectors reads the text form of GloVe, word2vec or fastText vectors, with or without a header line,
// a title or a row of column names, and word2vec's binary form.
// It takes the words that keep accepts, or all if keep is nil. To end with no word is an error.
func ReadVectors(path string, keep func(word string) bool) (*Vectors, error) {
	src, err := openSource(path, "")
	if err != nil {
		return nil, err
	}
	defer src.close()
	in := bufio.NewReaderSize(src.text, blockBytes)
	src.text = in
	start, _ := in.Peek(blockBytes) // A fault shows when the file is read.
	if words, dim, ok := binaryShape(start); ok {
		v, err := readBinaryVectors(in, words, dim, keep)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", src.name, err)
		}
		return v, nil
	}
	src.advice = "vectors must be UTF-8 text or word2vec's binary form; of fastText's files, take the .vec"
	skipToVectors(src)
	v := &Vectors{}
	promised, seen := -1, 0
	for line, ok := src.next(); ok; line, ok = src.next() {
		if line = trim(line); line == "" {
			continue
		}
		if v.Dim == 0 {
			fields := appendFields(nil, line)
			if len(fields) == 2 && isNumber(fields[0]) && isNumber(fields[1]) && fields[1] != "0" {
				promised, _ = strconv.Atoi(fields[0])
				v.Dim, _ = strconv.Atoi(fields[1])
				continue
			}
			if v.Dim = trailingNumbers(fields); v.Dim == 0 {
				return nil, src.errorAt(src.number, errors.New("expected a word and its numbers, or a header of two whole numbers"))
			}
		}
		seen++
		if err := v.add(line, keep); err != nil {
			return nil, src.errorAt(src.number, err)
		}
	}
	switch {
	case src.err != nil:
		return nil, src.err
	case promised >= 0 && promised != seen:
		return nil, fmt.Errorf("%s: the header promises %d vectors but the file has %d: fetch it again, or remove the header line", src.name, promised, seen)
	case seen == 0:
		return nil, fmt.Errorf("%s holds no vectors", src.name)
	case len(v.Words) == 0:
		return nil, fmt.Errorf("%s: none of its %d words is among those wanted: is it for another language?", src.name, seen)
	}
	return v, nil
}

// trailingNumbers counts the numbers that end a line, which starts with a word.
func trailingNumbers(fields []string) int {
	n := 0
	for n < len(fields)-1 && isFloat(fields[len(fields)-1-n]) {
		n++
	}
	return n
}

// skipToVectors turns a spreadsheet's commas or semicolons into spaces, and passes over a title or a row of column names.
func skipToVectors(src *source) {
	lines := contentOf(src.sample(0, 2*titleLines))
	if len(lines) == 0 {
		return
	}
	last := lines[len(lines)-1]
	for _, char := range []byte{',', ';'} {
		cells := separator{char: char, quoted: true}
		if trailingNumbers(appendFields(nil, last)) == 0 && trailingNumbers(cells.split(nil, last)) > 1 {
			src.rewrite(func(line string) string { return strings.Join(cells.split(nil, line), " ") })
			last = src.change(last)
		}
	}
	dim := trailingNumbers(appendFields(nil, last))
	for line, ok := src.peek(0); ok && dim > 1 && src.number < titleLines; line, ok = src.peek(0) {
		fields, numbering := appendFields(nil, line), make([]string, 0, dim)
		for i := range dim {
			numbering = append(numbering, strconv.Itoa(i))
		}
		named := dim > 3 && len(fields) >= dim && slices.Equal(fields[len(fields)-dim:], numbering) // as pandas names columns
		if numbers := count(fields, isFloat); !named && (numbers > 1 || numbers == 1 && len(fields) <= 2 || len(fields) == 1) {
			return
		}
		src.next()
	}
}

func (v *Vectors) add(line string, keep func(string) bool) error {
	word, numbers, _ := strings.Cut(line, " ")
	if strings.Count(line, " ") != v.Dim || strings.Contains(line, "\t") || strings.Contains(line, "  ") {
		// The rare line: other spacing, a word that holds a space, or the wrong count.
		fields := appendFields(nil, line)
		words := len(fields) - v.Dim
		if words < 1 || words > 1 && isFloat(fields[words-1]) {
			return fmt.Errorf("%q has %d numbers, but the vectors have %d", fields[0], len(fields)-1, v.Dim)
		}
		word, numbers = strings.Join(fields[:words], " "), strings.Join(fields[words:], " ")
	}
	if keep != nil && !keep(word) {
		return nil
	}
	if cap(v.Values)-len(v.Values) < v.Dim {
		v.Values = slices.Grow(v.Values, len(v.Values)+v.Dim)
	}
	for numbers != "" {
		value, n := parseDecimal(numbers)
		if n == 0 {
			field, _, _ := strings.Cut(numbers, " ")
			parsed, err := strconv.ParseFloat(field, 32)
			if err != nil || math.IsNaN(parsed) || math.IsInf(parsed, 0) {
				return fmt.Errorf("%q in the vector of %q is not a finite number", field, word)
			}
			value, n = float32(parsed), len(field)
		}
		v.Values = append(v.Values, value)
		numbers = numbers[min(n+1, len(numbers)):]
	}
	v.Words = append(v.Words, strings.Clone(word))
	return nil
}

// Write writes v as word2vec text. It refuses a word that is empty or holds a space, tab or line break.
func (v *Vectors) Write(w io.Writer) error {
	return v.write(w, func(line []byte, row []float32) []byte {
		for _, value := range row {
			line = strconv.AppendFloat(append(line, ' '), float64(value), 'g', -1, 32)
		}
		return line
	})
}

func (v *Vectors) write(w io.Writer, appendRow func(line []byte, row []float32) []byte) error {
	if len(v.Values) != len(v.Words)*v.Dim {
		return fmt.Errorf("%d values do not make %d vectors of dimension %d", len(v.Values), len(v.Words), v.Dim)
	}
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, len(v.Words), v.Dim)
	for i, word := range v.Words {
		if word == "" || strings.ContainsAny(word, " \t\r\n") {
			return fmt.Errorf("word2vec cannot hold the word %q", word)
		}
		line := appendRow(append(out.AvailableBuffer(), word...), v.Row(i))
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
