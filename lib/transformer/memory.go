package transformer

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/trellis/trellis"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// diskLimit holds the vectors of about a million words, for four layers of 768.
const diskLimit = 12 << 30

// A memory keeps the vectors that a frozen transformer gives a corpus's sentences. It also saves them in the cache folder,
// where any later run with that transformer finds them, whatever its seed, its head or its task.
type memory struct {
	transformer *Transformer
	disk        cache.Shelf
	source      string // all that a sentence's vectors depend on, besides its pieces

	mutex sync.Mutex
	kept  map[string][]float32 // [words, layers, Hidden] for each sentence to keep; nil until it is known
}

func newMemory(n *nn.Network, t *Transformer, layers int, keep [][]string) (*memory, error) {
	folder, err := cache.Path("frozen")
	if err != nil {
		return nil, err
	}
	device, err := xla.Chosen()
	if err != nil {
		return nil, err
	}
	m := &memory{
		transformer: t,
		disk:        cache.Shelf{Folder: folder, Limit: diskLimit},
		source:      fmt.Sprintln(trellis.Fingerprint(), device, t.Config, layers, n.Digest(prefix)),
		kept:        map[string][]float32{},
	}
	for _, words := range keep {
		m.kept[key(words)] = nil
	}
	if len(keep) > 0 {
		m.disk.Trim()
	}
	return m, nil
}

// key tells sentences apart. No reader gives a word that holds a line break.
func key(words []string) string { return strings.Join(words, "\n") }

// file names a sentence's vectors on the disk.
func (m *memory) file(words []string) string {
	pieces := m.transformer.cut(words, -1, func(word int) int { return word })
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, m.source, pieces)))
}

// recall gives a sentence's vectors, or nil.
func (m *memory) recall(words []string) []float32 {
	m.mutex.Lock()
	vectors := m.kept[key(words)]
	m.mutex.Unlock()
	if vectors != nil {
		return vectors
	}
	saved := m.disk.Find(m.file(words))
	if saved == nil {
		return nil
	}
	vectors = make([]float32, len(saved)/4)
	_, _ = binary.Decode(saved, binary.LittleEndian, vectors) // The sizes agree.
	m.hold(words, vectors)
	return vectors
}

// remember saves a sentence's vectors, if it is one to keep.
func (m *memory) remember(words []string, vectors []float32) {
	if m.hold(words, vectors) {
		content, _ := binary.Append(nil, binary.LittleEndian, vectors) // It takes any slice of numbers.
		m.disk.Keep(m.file(words), content)
	}
}

// hold copies the vectors of a sentence to keep, as they may be a slice of a whole batch's.
func (m *memory) hold(words []string, vectors []float32) (wanted bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if _, wanted = m.kept[key(words)]; wanted {
		m.kept[key(words)] = slices.Clone(vectors)
	}
	return wanted
}
