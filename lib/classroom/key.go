package classroom

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/trellis/trellis/lib/classroom/internal/program"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

const (
	keyFile         = "key.json"
	keyVersion      = 1
	seedPlaceholder = "check.ReleaseSeed"
)

// A Key is all that grading needs, and holds no solution. A release's folder has the whole key. The student's notebook
// has one too, in its metadata, without the seed, the hidden tests and the blind file.
type Key struct {
	FormatVersion int        `json:"format_version"`
	Assignment    string     `json:"assignment"`
	Title         string     `json:"title"`
	Release       string     `json:"release"` // tells releases apart
	Seed          uint64     `json:"seed,omitzero"`
	Given         []string   `json:"given"` // what each cell of the student's copy declares
	Exercises     []Exercise `json:"exercises"`
	Questions     []Question `json:"questions,omitzero"`
	Corpus        string     `json:"corpus,omitzero"` // that the check with the blind file trains on
	Blind         string     `json:"blind,omitzero"`  // the content of that file
}

// Key makes the key of the release with that seed. blindFile is the instructor's own test file; with "", a master that
// wants one draws it from its corpus's test set by the seed. Downloads are announced on log.
func (m *Master) Key(ctx context.Context, seed uint64, blindFile string, log io.Writer) (*Key, error) {
	id := sha256.Sum256(fmt.Append(nil, "release ", m.Name, " ", seed))
	k := &Key{
		FormatVersion: keyVersion, Assignment: m.Name, Title: m.Title, Release: hex.EncodeToString(id[:4]), Seed: seed,
		Given: m.given(), Questions: m.Questions,
	}
	k.Exercises = m.checks(func(c masterCell) string { return k.seeded(c.solution) })
	var err error
	k.Corpus, k.Blind, err = m.blind.make(ctx, k.hiddenSeed(), blindFile, log)
	return k, err
}

// checks are the exercises, with the statements that one version of each check's cell has.
func (m *Master) checks(version func(masterCell) string) []Exercise {
	exercises := slices.Clone(m.Exercises)
	for i := range exercises {
		cell := m.cells[slices.IndexFunc(m.cells, func(c masterCell) bool { return c.name == exercises[i].Name })]
		_, exercises[i].Check = program.Split(version(cell))
	}
	return exercises
}

// hiddenSeed has 19 digits whatever the release's seed, so that it differs from the visible seeds and a leak of it is plain to see.
func (k *Key) hiddenSeed() uint64 {
	sum := sha256.Sum256(fmt.Append(nil, "hidden ", k.Assignment, " ", k.Seed))
	return binary.BigEndian.Uint64(sum[:])>>2 | 1<<62
}

func (k *Key) seeded(source string) string {
	return strings.ReplaceAll(source, seedPlaceholder, strconv.FormatUint(k.hiddenSeed(), 10))
}

// Points is the sum over the exercises. It leaves out the written questions.
func (k *Key) Points() (total float64) {
	for _, e := range k.Exercises {
		total += e.Points
	}
	return total
}

// ErrNoKey says that a path is not a release's folder.
var ErrNoKey = errors.New("not a release's folder, which holds " + keyFile)

// ReadKey reads the key in a release's folder.
func ReadKey(dir string) (*Key, error) {
	path := filepath.Join(dir, keyFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("%s is %w", dir, ErrNoKey)
	} else if err != nil {
		return nil, err
	}
	var k Key
	if err = json.Unmarshal(content, &k); err == nil {
		err = k.valid()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &k, nil
}

// KeyOf gives the key that a student's notebook carries. Never grade by it: the student can change it.
func KeyOf(n *ipynb.Notebook) (*Key, error) {
	var metadata struct {
		Key *Key `json:"trellis"`
	}
	if json.Unmarshal(n.Metadata, &metadata) != nil || metadata.Key == nil {
		return nil, errors.New("its metadata does not say which assignment it is")
	}
	return metadata.Key, metadata.Key.valid()
}

func (k *Key) valid() error {
	if k.FormatVersion != keyVersion || len(k.Exercises) == 0 {
		return fmt.Errorf("not a key of format %d with exercises: it may come from another version of Trellis", keyVersion)
	}
	return nil
}
