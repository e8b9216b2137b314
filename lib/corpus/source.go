package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trellis/trellis/internal/text"
)

const (
	blockBytes  = 1 << 16
	sampleBytes = 1 << 20
)

// A source gives the lines of one file as UTF-8, and lets a reader look ahead.
// After a fault it gives no more lines, and err says why.
type source struct {
	name        string
	number      int // of the last line that next gave
	err         error
	interactive bool // a person is typing, so looking ahead would keep them waiting

	file    *os.File
	text    io.Reader
	pipe    *text.Pipe // text, if its writer may be waiting for answers
	decoded bool       // from another encoding, whose decoder turns invalid bytes into U+FFFD
	advice  string     // what to do about invalid bytes
	binary  bool       // the block in hand has zero bytes side by side, as UTF-16 has not
	change  func(string) string
	ahead   []string
	pending []byte // read, but not yet split into lines
	afterCR bool
	ended   bool
}

func openSource(path, encoding string) (*source, error) {
	s := &source{name: path, advice: "name its encoding, such as --encoding windows-1252"}
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			named, err = htmlindex.Get(strings.NewReplacer("-", "", "_", "").Replace(encoding))
		}
		if err != nil {
			return nil, fmt.Errorf("unknown --encoding %q: try utf-8, utf-16le, latin1, windows-1252 or gb18030", encoding)
		}
		if named != unicode.UTF8 {
			decoder, s.decoded = named.NewDecoder(), true
		}
	}
	file := os.Stdin
	if path == "-" {
		s.name = "standard input"
		info, err := file.Stat()
		s.interactive = err == nil && info.Mode()&os.ModeCharDevice != 0
	} else {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		s.file = file
	}
	decoded, wide, err := text.Open(file, decoder)
	if err != nil {
		s.close()
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	s.text, s.decoded = decoded, s.decoded || wide
	return s, nil
}

func (s *source) hasExtension(extension string) bool {
	name := strings.TrimSuffix(strings.ToLower(s.name), ".gz")
	return strings.HasSuffix(strings.TrimSuffix(name, ".bz2"), extension)
}

// listen lets the source tell when the writer of a pipe has paused. It does nothing to a regular file.
func (s *source) listen() {
	if text.IsPipe(cmp.Or(s.file, os.Stdin)) {
		s.pipe = text.NewPipe(s.text)
		s.text = s.pipe
	}
}

func (s *source) close() {
	if s.pipe != nil {
		s.pipe.Close()
	}
	if s.file != nil {
		s.file.Close()
	}
}

// errorAt makes the error for a fault on a line of this file.
func (s *source) errorAt(line int, cause error) error {
	return fmt.Errorf("%s:%d: %w", s.name, line, cause)
}

// peek returns the line i places after the last one given.
func (s *source) peek(i int) (string, bool) {
	for i >= len(s.ahead) {
		if s.ended {
			return "", false
		}
		s.fill()
	}
	return s.ahead[i], true
}

func (s *source) next() (string, bool) {
	line, ok := s.peek(0)
	if ok {
		s.ahead = s.ahead[1:]
		s.number++
	}
	return line, ok
}

// sample returns up to n lines after the coming skip, or fewer if they are long, without using them up.
func (s *source) sample(skip, n int) []string {
	if s.interactive {
		n = 1
	}
	taken := 0
	for size := 0; taken < n && size < sampleBytes; taken++ {
		if taken > 0 && s.wouldWait(skip+taken, formatPatience) && len(contentOf(s.ahead[skip:])) > 0 {
			break
		}
		line, ok := s.peek(skip + taken)
		if !ok {
			break
		}
		size += len(line)
	}
	return s.ahead[min(skip, len(s.ahead)):][:taken]
}

// rewrite passes every line still to come through change.
func (s *source) rewrite(change func(string) string) {
	s.change = change
	for i, line := range s.ahead {
		s.ahead[i] = change(line)
	}
}

// fill reads until there are more whole lines. They share one string, which saves an allocation a line.
func (s *source) fill() {
	if s.pending == nil {
		s.pending = make([]byte, 0, blockBytes)
	}
	if len(s.pending) == cap(s.pending) {
		if len(s.pending) >= maxLineBytes {
			s.fail(fmt.Errorf("the line is longer than the limit of %d bytes", maxLineBytes))
			return
		}
		s.pending = append(make([]byte, 0, 2*len(s.pending)), s.pending...)
	}
	old := len(s.pending)
	n, err := s.text.Read(s.pending[old:cap(s.pending)])
	s.pending = s.pending[:old+n]
	whole := 0
	if errors.Is(err, io.EOF) {
		whole, s.ended = len(s.pending), true
	} else if i := bytes.LastIndexAny(s.pending[old:], "\r\n"); i >= 0 {
		whole = old + i + 1
	}
	if whole > 0 {
		s.split(string(s.pending[:whole]))
		s.pending = s.pending[:copy(s.pending, s.pending[whole:])]
	}
	if err != nil && !s.ended {
		s.fail(fmt.Errorf("the file is cut short or unreadable: %w", err))
	}
}

func (s *source) split(block string) {
	if s.afterCR {
		block = strings.TrimPrefix(block, "\n")
	}
	s.afterCR = strings.HasSuffix(block, "\r")
	if strings.IndexByte(block, '\r') >= 0 {
		block = strings.ReplaceAll(strings.ReplaceAll(block, "\r\n", "\n"), "\r", "\n")
	}
	suspect := s.check(block) != nil
	s.binary = suspect && strings.Contains(block, "\x00\x00") && strings.Contains(s.advice, "--encoding")
	for block != "" {
		var line string
		line, block, _ = strings.Cut(block, "\n")
		if suspect {
			if err := s.check(line); err != nil {
				s.fail(err)
				return
			}
		}
		// Joining files leaves their byte-order marks at the starts of lines.
		if rest, ok := strings.CutPrefix(line, "\ufeff"); ok && !strings.HasPrefix(rest, "\t") && !strings.HasPrefix(rest, " ") {
			line = rest
		}
		if s.change != nil {
			line = s.change(line)
		}
		s.ahead = append(s.ahead, line)
	}
}

func (s *source) check(text string) error {
	switch {
	case strings.HasPrefix(text, "PK\x03\x04") || strings.Contains(text, "\x00ustar"):
		return errors.New("this is an archive or a workbook: unpack it, or save the sheet as CSV")
	case s.binary && (strings.IndexByte(text, 0) >= 0 || !utf8.ValidString(text)):
		return errors.New("this is a binary file, not text in any encoding")
	case strings.IndexByte(text, 0) >= 0:
		return fmt.Errorf("a zero byte, so this is not UTF-8 text: %s", strings.Replace(s.advice, "windows-1252", "utf-16le", 1))
	case !utf8.ValidString(text):
		return fmt.Errorf("bytes that are not UTF-8: %s", s.advice)
	case s.decoded && strings.Contains(text, "\ufffd"):
		return fmt.Errorf("bytes that are invalid in the file's encoding: %s", s.advice)
	}
	return nil
}

func (s *source) fail(cause error) {
	s.ended, s.err = true, s.errorAt(s.number+len(s.ahead)+1, cause)
}
