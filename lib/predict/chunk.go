package predict

import "github.com/trellis/trellis/lib/corpus"

// chunkTokens is about how many words of a stream are in memory at once.
const chunkTokens = 20_000

// A chunk gathers the items of a stream, so that the model answers many at once.
type chunk[T any] struct {
	answer func([]T) error

	items  []T
	tokens int
	err    error // the first of answer, after which nothing more is answered
}

// add takes an item that holds these sentences, and answers the chunk if it is full.
func (c *chunk[T]) add(item T, sentences ...corpus.Sentence) error {
	c.items = append(c.items, item)
	c.tokens++
	for _, s := range sentences {
		c.tokens += len(s.Words)
	}
	if c.tokens < chunkTokens {
		return c.err
	}
	return c.flush()
}

// flush answers the items so far.
func (c *chunk[T]) flush() error {
	if c.err == nil && len(c.items) > 0 {
		c.err = c.answer(c.items)
	}
	c.items = nil
	c.tokens = 0
	return c.err
}
