// Package text turns the bytes of a user's file into UTF-8, in the same way for every reader.
package text

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferBytes = 1 << 16

// Open unzips r if it is gzipped, and decodes it by its byte-order mark, or else by decoder.
// wide reports that the mark was UTF-16's, whose decoder turns invalid bytes into U+FFFD.
func Open(r io.Reader, decoder transform.Transformer) (text io.Reader, wide bool, err error) {
	raw := bufio.NewReaderSize(r, bufferBytes)
	if startsWith(raw, "\x1f\x8b") {
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return nil, false, err
		}
		raw = bufio.NewReaderSize(unzipped, bufferBytes)
	}
	wide = startsWith(raw, "\xff\xfe") || startsWith(raw, "\xfe\xff")
	return transform.NewReader(raw, unicode.BOMOverride(decoder)), wide, nil
}

func startsWith(r *bufio.Reader, mark string) bool {
	start, _ := r.Peek(len(mark)) // A failure comes again at the first read.
	return string(start) == mark
}

// ReadAll reads the whole of a file whose format fixes its encoding, such as JSON.
// It refuses bytes that are not UTF-8, and text of more than that many megabytes.
func ReadAll(r io.Reader, megabytes int) ([]byte, error) {
	text, _, err := Open(r, transform.Nop)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(text, int64(megabytes)<<20+1))
	if err != nil {
		return nil, err
	}
	if len(content) > megabytes<<20 {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", megabytes)
	}
	number := 0
	for line := range bytes.Lines(content) {
		if number++; !utf8.Valid(line) {
			return nil, fmt.Errorf("line %d: bytes that are not UTF-8: save the file as UTF-8", number)
		}
	}
	return content, nil
}
