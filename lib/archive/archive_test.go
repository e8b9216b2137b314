package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/train"
)

func TestArchivesRefuseDamageAndNewerVersions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.zip")
	state := train.State{Arrays: []train.Array{{Name: "w", Dims: []int{200}, Values: slices.Repeat([]float32{0.5}, 200)}}}
	if err := Write(path, "head", state); err != nil {
		t.Fatal(err)
	}
	if header, got, err := Read[string](path); err != nil || header != "head" || !slices.Equal(got.Arrays[0].Values, state.Arrays[0].Values) {
		t.Fatalf("got %v, %v, %v", header, got, err)
	}
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	flipped := slices.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	for want, content := range map[string][]byte{"damaged: zip: checksum": flipped, "damaged: zip: not a valid": whole[:len(whole)/2], "format version 99": futureArchive(t)} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, _, err := Read[string](path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func futureArchive(t *testing.T) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	member, err := archive.Create(indexName)
	if err == nil {
		_, err = member.Write([]byte(`{"format_version": 99, "arrays": "of another form"}`))
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}
