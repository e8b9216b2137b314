// Package hub fetches the files of a model from the Hugging Face hub.
//
// It shares the cache of the hub's own client, and reads that client's variables: HF_HOME, HF_HUB_CACHE, HF_ENDPOINT,
// HF_TOKEN and HF_HUB_OFFLINE. Unlike that client, it never asks whether a cached model has a newer revision,
// so that a run can be repeated and resumed.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trellis/trellis/internal/cache"
)

// A Model is the files of one revision of a model, or of a folder.
type Model struct {
	Name     string
	Revision string // the hub's commit; "" for a folder

	folder  string // holds the files that are at hand
	root    string // the model's folder in the cache
	offline bool
	log     io.Writer
}

var (
	namePattern   = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*(@\w[\w.-]*)?$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// Open finds a model by its name: a folder, or owner/model, or owner/model@revision. Downloads are reported on log.
func Open(ctx context.Context, name string, log io.Writer) (*Model, error) {
	offline := slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE")))
	return open(ctx, name, offline, log)
}

// OpenOffline is Open for what is already on this machine.
func OpenOffline(ctx context.Context, name string) (*Model, error) {
	return open(ctx, name, true, io.Discard)
}

func open(ctx context.Context, name string, offline bool, log io.Writer) (*Model, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return &Model{Name: name, folder: name}, nil
	}
	if !namePattern.MatchString(name) {
		return nil, fmt.Errorf("%s is neither a folder nor the name of a model on the hub, such as google-bert/bert-base-cased", name)
	}
	name, revision, _ := strings.Cut(name, "@")
	root := filepath.Join(cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(home(), "hub")), "models--"+strings.ReplaceAll(name, "/", "--"))
	m := &Model{Name: name, Revision: cmp.Or(revision, "main"), root: root, offline: offline, log: log}
	if err := m.resolve(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m.folder = filepath.Join(root, "snapshots", m.Revision)
	return m, nil
}

func home() string {
	user, _ := os.UserHomeDir() // Without one, the cache is in the working folder.
	return cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(user, ".cache")), "huggingface"))
}

// token is HF_TOKEN, or else what the hub's own client saved at login.
func token() string {
	saved, _ := os.ReadFile(filepath.Join(home(), "token")) // Public models need none.
	return strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), string(saved)))
}

var errOffline = errors.New("it is not in the cache, and HF_HUB_OFFLINE is set")

// resolve replaces a branch or a tag with its commit.
func (m *Model) resolve(ctx context.Context) error {
	if commitPattern.MatchString(m.Revision) {
		return nil
	}
	ref := filepath.Join(m.root, "refs", m.Revision)
	if commit, err := os.ReadFile(ref); err == nil && commitPattern.Match(commit) {
		m.Revision = string(commit)
		return nil
	}
	if m.offline {
		return errOffline
	}
	config, err := m.describe(ctx, "config.json")
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such folder, and the hub has no such model or revision")
	}
	if err != nil {
		return err
	}
	if !commitPattern.MatchString(config.commit) {
		return errors.New("the server names no commit: is HF_ENDPOINT a hub?")
	}
	m.Revision = config.commit
	return cache.WriteBytes(ref, []byte(m.Revision))
}

// File gives the path of one of the model's files, which it downloads if need be.
// If the model has no such file, the error is fs.ErrNotExist.
func (m *Model) File(ctx context.Context, name string) (string, error) {
	path := filepath.Join(m.folder, name)
	_, err := os.Stat(path)
	if err != nil && m.root != "" {
		err = m.fetch(ctx, name, path)
	}
	if err != nil {
		return "", fmt.Errorf("%s of %s: %w", name, m.Name, err)
	}
	return path, nil
}

// fetch links path to the file's blob.
func (m *Model) fetch(ctx context.Context, name, path string) error {
	absent := filepath.Join(m.root, ".no_exist", m.Revision, name)
	if _, err := os.Stat(absent); err == nil {
		return fs.ErrNotExist
	}
	if m.offline {
		return fmt.Errorf("%w (%w)", errOffline, fs.ErrNotExist)
	}
	file, err := m.describe(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		_ = cache.WriteBytes(absent, nil) // It only saves a request.
	}
	if err != nil {
		return err
	}
	lock := filepath.Join(filepath.Dir(m.root), ".locks", filepath.Base(m.root), file.hash)
	unlock, err := cache.Wait(ctx, lock, func() { fmt.Fprintf(m.log, "Waiting for another process, which is downloading %s\n", m.Name) })
	if err != nil {
		return err
	}
	defer unlock()
	if err := m.download(ctx, file, filepath.Join(m.root, "blobs", file.hash)); err != nil {
		return err
	}
	if err := os.MkdirAll(m.folder, 0o755); err != nil {
		return err
	}
	if err := os.Symlink(filepath.Join("..", "..", "blobs", file.hash), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
