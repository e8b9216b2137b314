package corpus

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// word2vec's binary form is a line with the count and the dimension. Each word follows with a space,
// its numbers as little-endian float32 and, from most writers, a line break.

var (
	binaryHeader = regexp.MustCompile(`\A(\d{1,10}) ([1-9]\d{0,4}) ?\n`)
	textVector   = regexp.MustCompile(`\A[^\n]*[ \t][-+.\deE]+[ \t\r]*(\n|\z)`)
)

// binaryShape returns what the header promises, if the bytes after it are not a line of text that ends with a number.
func binaryShape(start []byte) (words, dim int, ok bool) {
	header := binaryHeader.FindSubmatch(start)
	if header == nil {
		return 0, 0, false
	}
	words, _ = strconv.Atoi(string(header[1]))
	dim, _ = strconv.Atoi(string(header[2]))
	rest := start[len(header[0]):]
	if line := textVector.Find(rest); len(bytes.Fields(line)) > dim {
		return 0, 0, false
	}
	_, numbers, _ := bytes.Cut(rest, []byte(" "))
	numbers = numbers[:min(len(numbers), 4*dim)]
	return words, dim, bytes.ContainsFunc(numbers, func(r rune) bool { return r == utf8.RuneError || r < '\t' })
}

func readBinaryVectors(in *bufio.Reader, words, dim int, keep func(string) bool) (*Vectors, error) {
	if _, err := in.ReadSlice('\n'); err != nil {
		return nil, err
	}
	v := &Vectors{Dim: dim}
	numbers := make([]byte, 4*dim)
	for i := range words {
		spelling, err := in.ReadSlice(' ')
		// word2vec cuts a long word at a count of bytes, which may be inside a character.
		word := strings.ToValidUTF8(strings.Trim(string(spelling), "\n "), "\ufffd")
		if err == nil {
			_, err = io.ReadFull(in, numbers)
		}
		if err != nil {
			return nil, fmt.Errorf("the header promises %d binary vectors, but the file is cut short or damaged after %d: fetch it again", words, i)
		}
		if keep != nil && !keep(word) {
			continue
		}
		v.Words = append(v.Words, word)
		for k := range dim {
			value := math.Float32frombits(binary.LittleEndian.Uint32(numbers[4*k:]))
			if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
				return nil, fmt.Errorf("the binary vector of %q has a number that is not finite", word)
			}
			v.Values = append(v.Values, value)
		}
	}
	if rest, _ := in.Peek(2); len(bytes.TrimSpace(rest)) > 0 {
		return nil, errors.New("the file goes on after the binary vectors that its header promises")
	}
	if len(v.Words) == 0 {
		return nil, fmt.Errorf("none of its %d words is among those wanted: is it for another language?", words)
	}
	return v, nil
}

// WriteBinary writes v in word2vec's binary form. It refuses what [Vectors.Write] refuses.
func (v *Vectors) WriteBinary(w io.Writer) error {
	return v.write(w, func(line []byte, row []float32) []byte {
		line = append(line, ' ')
		for _, value := range row {
			line = binary.LittleEndian.AppendUint32(line, math.Float32bits(value))
		}
		return line
	})
}
