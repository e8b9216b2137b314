package text

import (
	"bytes"
	"io"
	"os"
	"time"
)

// pause is how long a writer must be silent before a reader takes it to be waiting for an answer.
const pause = 2 * time.Millisecond

// IsPipe reports whether reading a file may wait for another program, or for a person.
func IsPipe(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && !info.Mode().IsRegular()
}

// A Pipe reads ahead of its caller, and so can tell whether a read would wait.
type Pipe struct {
	// BeforeWaiting, if set, is called by a Read that finds the writer silent. Its error is that of the Read.
	BeforeWaiting func() error

	blocks chan block
	closed chan struct{}
	head   block // what is left of the block in hand
}

type block struct {
	data []byte
	err  error
}

// NewPipe starts to read r. Close the pipe afterwards.
func NewPipe(r io.Reader) *Pipe {
	p := &Pipe{blocks: make(chan block, 64), closed: make(chan struct{})}
	go func() {
		buffer := make([]byte, bufferBytes)
		for {
			n, err := r.Read(buffer)
			select {
			case p.blocks <- block{bytes.Clone(buffer[:n]), err}:
			case <-p.closed:
				return
			}
			if err != nil {
				return
			}
		}
	}()
	return p
}

// Silent waits for more input, or its end, and reports whether patience ran out first.
func (p *Pipe) Silent(patience time.Duration) bool {
	if len(p.head.data) > 0 || p.head.err != nil {
		return false
	}
	select {
	case p.head = <-p.blocks:
		return false
	case <-time.After(patience):
		return len(p.blocks) == 0
	}
}

func (p *Pipe) Read(into []byte) (int, error) {
	if p.BeforeWaiting != nil && p.Silent(pause) {
		if err := p.BeforeWaiting(); err != nil {
			return 0, err
		}
	}
	for len(p.head.data) == 0 {
		if p.head.err != nil {
			return 0, p.head.err
		}
		p.head = <-p.blocks
	}
	n := copy(into, p.head.data)
	p.head.data = p.head.data[n:]
	return n, nil
}

// Close stops reading ahead. It leaves the reader open, and may be called again.
func (p *Pipe) Close() {
	select {
	case <-p.closed:
	default:
		close(p.closed)
	}
}
