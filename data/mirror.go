package data

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/internal/output"
)

// allOpen names, for [Mirror], everything that has an open licence.
const allOpen = "open"

// Mirror fetches corpora and other resources, by the names that [Get] takes, and copies them into a folder that
// TRELLIS_MIRROR can name. The name "open" stands for all that have an open licence; any other must be named.
// It adds to what the folder has, and lists each one's licence in its file LICENCES.txt.
//
// It returns what the folder then holds, and what it lacks.
func Mirror(ctx context.Context, dir string, names []string, log io.Writer) (held, lacking []Entry, err error) {
	entries := slices.DeleteFunc(append(List(), gloveEntry, gazetteersEntry, textEntry), func(e Entry) bool { return e.Name == toyName })
	for _, name := range names {
		if name != allOpen && !slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == name }) {
			if _, err := find(name); err != nil {
				return nil, nil, err
			}
		}
	}
	list := filepath.Join(dir, "LICENCES.txt")
	if err := output.Licences.Check(list); err != nil {
		return nil, nil, err
	}
	var licences strings.Builder
	for _, e := range entries {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, e.Name) || name == allOpen && e.Open }) {
			if err := mirrorEntry(ctx, dir, e.Name, log); err != nil {
				return nil, nil, err
			}
		}
		if !slices.ContainsFunc(filesOf(e.Name), func(p pin) bool { return p.in(dir) }) {
			lacking = append(lacking, e)
			continue
		}
		held = append(held, e)
		fmt.Fprintln(&licences, strings.TrimSpace(fmt.Sprintf("%s: %s. Licence: %s. %s", e.Name, e.Summary, e.Licence, e.Citation)))
	}
	return held, lacking, output.Licences.WriteBytes(list, []byte(licences.String()))
}

func mirrorEntry(ctx context.Context, dir, name string, log io.Writer) error {
	if _, err := Get(ctx, name, log); err != nil {
		return err
	}
	for _, p := range filesOf(name) {
		if !p.cached() { // That is the other form of GloVe.
			continue
		}
		source, err := p.cachePath()
		if err != nil {
			return err
		}
		if err := copyFromMirror(filepath.Join(dir, filepath.FromSlash(p.path)), source, p); err != nil {
			return fmt.Errorf("cannot copy %s: %w", name, err)
		}
	}
	return nil
}

func (p pin) in(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, filepath.FromSlash(p.path)))
	return err == nil
}

// resourceFolders are where the resources that are not corpora have their pins.
var resourceFolders = map[string][]string{
	gloveEntry.Name: {"glove"}, gazetteersEntry.Name: {"gazetteers"}, textEntry.Name: {"wikitext2", "wikisplit", "gap", "wikinews"},
}

// filesOf lists the files that a corpus or another resource is read from.
func filesOf(name string) (files []pin) {
	if r, err := find(name); err == nil {
		return r.files
	}
	for _, p := range append(readPins(pinTable), fullGloVe) {
		if slices.Contains(resourceFolders[name], path.Dir(p.path)) {
			files = append(files, p)
		}
	}
	return files
}
