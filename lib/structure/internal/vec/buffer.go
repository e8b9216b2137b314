package vec

import "sync"

// Buffer is pooled scratch memory.
type Buffer struct {
	all, free []float64
}

var buffers = sync.Pool{New: func() any { return new(Buffer) }}

// Borrow returns a buffer with room for size numbers.
func Borrow(size int) *Buffer {
	b := buffers.Get().(*Buffer)
	if len(b.all) < size {
		b.all = make([]float64, size)
	}
	b.free = b.all[:size]
	return b
}

// Take returns the next n numbers. They hold whatever an earlier user left there.
func (b *Buffer) Take(n int) []float64 {
	taken := b.free[:n:n]
	b.free = b.free[n:]
	return taken
}

// Return gives the buffer back. Slices taken from it must not be used again.
func (b *Buffer) Return() { buffers.Put(b) }
