package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/xla"
)

// longest is the height of the usual grid. Leaving out longer sentences spares the compilation of other shapes.
const longest = 48

// pack writes into the kit what the CPU computes for each trial, the sentences of the races, and perhaps CUDA.
func (c *check) pack(ctx context.Context, cuda bool) error {
	if xla.GPU() != nil {
		return errors.New("the kit holds the CPU's results: set GOMLX_BACKEND=xla:cpu, and unset TRELLIS_KERNELS")
	}
	for _, t := range trials {
		fmt.Printf("Running %s on the CPU\n", t.preset)
		reference, err := c.firstSteps(ctx, t)
		if err != nil {
			return err
		}
		if err := save(c, t.preset, reference); err != nil {
			return err
		}
	}
	for name, task := range map[string]corpus.Task{"conll2000": corpus.Chunk, "ewt": corpus.Dependency} {
		loaded, err := data.Load(ctx, name, task, os.Stderr)
		if err != nil {
			return err
		}
		if err := save(c, name, coded(loaded.Train)); err != nil {
			return err
		}
	}
	if !cuda {
		return nil
	}
	return xla.CUDA12.Install(ctx, filepath.Join(c.kit, "cuda"), os.Stderr)
}

// coded replaces each word by a code of small letters. Both sides of a race then have one vocabulary, and one piece a word.
func coded(sentences []corpus.Sentence) (all []corpus.Sentence) {
	codes := map[string]string{}
	for _, s := range sentences {
		if len(s.Words) > longest {
			continue
		}
		own := corpus.Sentence{POS: s.POS, Chunks: s.Chunks, Heads: s.Heads, Relations: s.Relations}
		for _, word := range s.Words {
			word = strings.ToLower(word)
			if codes[word] == "" {
				codes[word] = strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(len(codes)))
			}
			own.Words = append(own.Words, codes[word])
		}
		all = append(all, own)
	}
	return all
}

func (c *check) file(name string) string { return filepath.Join(c.kit, name+".json") }

func save[T any](c *check, name string, value T) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return cache.WriteBytes(c.file(name), content)
}

func load[T any](c *check, name string) (value T, err error) {
	content, err := os.ReadFile(c.file(name))
	if err == nil {
		err = json.Unmarshal(content, &value)
	}
	if err != nil {
		return value, fmt.Errorf("cannot read %s (%w): pack the kit again with 'make gpu-kit'", c.file(name), err)
	}
	return value, nil
}
