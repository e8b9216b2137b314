package corpus

import "time"

// How long a reader that predicts waits on a silent pipe before it makes do with the lines that it has.
const (
	formatPatience   = 500 * time.Millisecond // to recognise the format, once
	sentencePatience = 10 * time.Millisecond  // for more blank lines after a sentence
)

// BeforeWaiting has Next call answer whenever it is about to wait for the writer of a pipe, who may be waiting in turn
// for the answers so far. An error from answer ends the input.
func (r *Reader) BeforeWaiting(answer func() error) {
	if r.src.pipe != nil {
		r.src.pipe.BeforeWaiting = answer
	}
}

// wouldWait reports whether peek(i) must wait longer than patience for the writer of a pipe.
func (s *source) wouldWait(i int, patience time.Duration) bool {
	return s.pipe != nil && !s.ended && i >= len(s.ahead) && s.pipe.Silent(patience)
}
