package nn

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// A Network owns the weights and vocabularies of one model, each under a name. A name that is declared again, as by
// two layers of one kind, gets a number: "u", then "u#2".
//
// The code that declares them is the same for a new model and for a saved one: a network from [New] builds and
// initialises them, and one from [Reopen] finds them in the saved state. Check [Network.Err] after declaring them all.
type Network struct {
	Group  Group  // of the weights that are declared next
	Prefix string // goes before their names

	uploading       sync.Mutex
	rng             *rand.Rand
	saved           *train.State // nil in a new network
	extending       bool         // it learns on from saved
	growths         []growth
	names           map[string]int // how often each has been declared
	params          []*Param
	tables          []*Table
	vocabularies    []train.Vocabulary
	moments         []train.Array // of optimisers other than Adam
	dense, inTables int           // the weights declared so far
	err             error
}

// New starts a network whose initial weights follow from the seed.
func New(seed uint64) *Network {
	return &Network{rng: rand.New(rand.NewPCG(seed, 0)), names: map[string]int{}}
}

// Reopen starts a network that takes its weights and vocabularies from a saved state.
func Reopen(saved train.State) *Network {
	n := New(0)
	n.saved = &saved
	return n
}

// Err is the first thing that went wrong in declaring the network.
func (n *Network) Err() error {
	if n.saved != nil && len(n.saved.Arrays) != len(n.params)+len(n.tables) {
		n.fail(fmt.Errorf("the saved model has %d arrays, and its settings call for %d", len(n.saved.Arrays), len(n.params)+len(n.tables)))
	}
	return n.err
}

// Failure is Err for a network that is not yet whole.
func (n *Network) Failure() error { return n.err }

func (n *Network) fail(err error) {
	if n.err == nil {
		n.err = err
	}
}

// A Param is a dense array of weights.
type Param struct {
	array
	name  string
	group Group
}

// An Init fills new weights.
type Init func(values []float32, rng *rand.Rand)

// Zero leaves weights at 0.
func Zero([]float32, *rand.Rand) {}

// Uniform draws weights between -limit and limit.
func Uniform(limit float64) Init {
	return func(values []float32, rng *rand.Rand) {
		for i := range values {
			values[i] = float32(limit * (2*rng.Float64() - 1))
		}
	}
}

// Glorot keeps the variance of signals and gradients through a matrix with that many inputs and outputs.
func Glorot(inputs, outputs int) Init { return Uniform(math.Sqrt(6 / float64(inputs+outputs))) }

// Param declares dense weights.
func (n *Network) Param(name string, init Init, dims ...int) *Param {
	n.within(mostDense, n.dense, name, dims, "lower the settings hidden and layers")
	n.dense += size(dims)
	name = n.unique("array", name)
	p := &Param{array{dims: dims, host: n.initial(name, init, dims)}, name, n.Group}
	n.params = append(n.params, p)
	return p
}

// toDevice gives the parameters on the device, and then the tables that a batch selects from there.
// A network that never runs a graph never needs XLA.
func (n *Network) toDevice(device *xla.Device, b *Batch) (weights []xla.Array, err error) {
	n.uploading.Lock()
	defer n.uploading.Unlock()
	for _, p := range n.params {
		err = cmp.Or(err, p.upload(device))
		weights = append(weights, p.value)
	}
	for _, s := range b.selections {
		err = cmp.Or(err, s.table.onGPU.upload(device))
		weights = append(weights, s.table.onGPU.value)
	}
	return weights, err
}

// unique numbers a name that an array, or a vocabulary, already has.
func (n *Network) unique(kind, name string) string {
	name = n.Prefix + name
	key := kind + " " + name
	n.names[key]++
	if n.names[key] > 1 {
		return fmt.Sprint(name, "#", n.names[key])
	}
	return name
}

func (n *Network) initial(name string, init Init, dims []int) []float32 {
	if n.extending && n.err == nil {
		values, err := n.inherit(name, init, dims)
		n.fail(err)
		return values
	}
	if n.saved != nil {
		values, err := find(n.saved.Arrays, name, dims)
		n.fail(err)
		return values
	}
	if n.err != nil {
		return nil
	}
	values := make([]float32, size(dims))
	init(values, n.rng)
	return values
}

func size(dims []int) int {
	product := 1
	for _, dim := range dims {
		product *= dim
	}
	return product
}

// find gives the values of the array with that name and, unless dims is nil, those dimensions.
func find(arrays []train.Array, name string, dims []int) ([]float32, error) {
	for _, array := range arrays {
		if array.Name == name && (dims == nil || slices.Equal(array.Dims, dims)) {
			return array.Values, nil
		}
	}
	return nil, fmt.Errorf("the saved weights lack %s, of shape %v", name, dims)
}

// Size counts the weights.
func (n *Network) Size() int {
	count := 0
	for _, p := range n.params {
		count += size(p.dims)
	}
	for _, t := range n.tables {
		if !t.counts {
			count += t.rows * t.dim
		}
	}
	return count
}

// Digest is a hash of the weights whose names hold a text. Call it while declaring, before any graph has run.
func (n *Network) Digest(text string) string {
	hash := sha256.New()
	add := func(name string, values []float32) {
		if strings.Contains(name, text) {
			for some := range slices.Chunk(values, 1<<16) {
				_ = binary.Write(hash, binary.LittleEndian, some) // A hash takes anything.
			}
		}
	}
	for _, p := range n.params {
		add(p.name, p.host)
	}
	for _, t := range n.tables {
		add(t.name, t.values)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// State copies the network's vocabularies and weights.
func (n *Network) State() (train.State, error) {
	arrays, err := copyWeights(n.params, n.tables)
	return train.State{Vocabularies: n.vocabularies, Arrays: arrays}, err
}

func copyWeights(params []*Param, tables []*Table) (arrays []train.Array, err error) {
	for _, p := range params {
		values, err := p.Values()
		if err != nil {
			return nil, err
		}
		arrays = append(arrays, train.Array{Name: p.name, Dims: p.dims, Values: values})
	}
	for _, t := range tables {
		values, err := t.copyValues()
		if err != nil {
			return nil, err
		}
		arrays = append(arrays, train.Array{Name: t.name, Dims: []int{t.rows, t.dim}, Values: values})
	}
	return arrays, nil
}

// restore sets the weights that learn to those of an earlier copy.
func (n *Network) restore(weights []train.Array) error {
	for _, p := range n.learnedParams() {
		if err := p.restore(weights, p.name); err != nil {
			return err
		}
	}
	for _, t := range n.learnedTables() {
		if err := t.restore(weights); err != nil {
			return err
		}
	}
	return nil
}
