// Package text turns the bytes of a user's file into UTF-8, in the same way for every reader.
package text

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferBytes = 1 << 16

var bzip2Start = regexp.MustCompile(`^BZh[1-9]1AY&SY`)

// notText names the kinds of file that start with certain bytes, and says what to do with each.
var notText = []struct{ start, kind string }{
	{"\xfd7zXZ\x00", "compressed with xz: unpack it, or use gzip or bzip2"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it, or use gzip or bzip2"},
	{"\x04\x22\x4d\x18", "compressed with lz4: unpack it, or use gzip or bzip2"},
	{"\x1f\x9d", "compressed with compress: unpack it, or use gzip or bzip2"},
	{"7z\xbc\xaf", "a 7-Zip archive: unpack it"},
	{"Rar!\x1a", "a RAR archive: unpack it"},
	{"\xd0\xcf\x11\xe0", "a Word or Excel file: save it as text, or the sheet as CSV"},
	{"%PDF-", "a PDF file: save its text as UTF-8"},
	{"PAR1\x15", "a Parquet file: save it as CSV"},
	{"\xff\xfe\x00\x00", "UTF-32: save it as UTF-8"},
}

// Open unpacks r if it is compressed with gzip or bzip2, and decodes it by its byte-order mark, or else by decoder.
// wide reports that the mark was UTF-16's, whose decoder turns invalid bytes into U+FFFD.
func Open(r io.Reader, decoder transform.Transformer) (text io.Reader, wide bool, err error) {
	raw := bufio.NewReaderSize(r, bufferBytes)
	switch {
	case startsWith(raw, "\x1f\x8b"):
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return nil, false, err
		}
		raw = bufio.NewReaderSize(unzipped, bufferBytes)
	case bzip2Start.Match(start(raw)):
		raw = bufio.NewReaderSize(bzip2.NewReader(raw), bufferBytes)
	}
	for _, file := range notText {
		if startsWith(raw, file.start) {
			return nil, false, fmt.Errorf("the file is %s", file.kind)
		}
	}
	wide = startsWith(raw, "\xff\xfe") || startsWith(raw, "\xfe\xff")
	return transform.NewReader(raw, unicode.BOMOverride(decoder)), wide, nil
}

// start returns the bytes that have come so far. It waits for only two, so as not to keep someone who is typing.
func start(r *bufio.Reader) []byte {
	_, _ = r.Peek(2) // A failure comes again at the first read.
	first, _ := r.Peek(r.Buffered())
	return first
}

func startsWith(r *bufio.Reader, mark string) bool {
	return bytes.HasPrefix(start(r), []byte(mark))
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
