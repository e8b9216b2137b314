package corpus

import (
	"bytes"
	"io"
	"strings"
)

// start returns the first of the text still to come, however long its line, without using it up.
// It waits for more only while it has nothing but white space and opening brackets, or a short piece of a line.
func (s *source) start() string {
	for {
		lines := strings.Join(s.ahead, "\n")
		if s.ended || strings.Trim(lines, " \t\n[{") != "" || len(lines)+len(s.pending) >= blockBytes {
			return lines + "\n" + string(s.pending)
		}
		s.fill()
	}
}

// rest hands over the text still to come, for a format that is not made of lines. The source gives no more lines.
func (s *source) rest() io.Reader {
	var lines strings.Builder
	for _, line := range s.ahead {
		lines.WriteString(line + "\n")
	}
	parts := []io.Reader{strings.NewReader(lines.String()), bytes.NewReader(s.pending)}
	if !s.ended {
		parts = append(parts, s.text)
	}
	s.ahead = nil
	s.ended = true
	return io.MultiReader(parts...)
}
