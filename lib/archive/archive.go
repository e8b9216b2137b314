// Package archive is the file format of models and checkpoints.
//
// An archive is a zip file. Its first member, index.json, holds a header of the caller's choice, the vocabularies and
// the shapes of the arrays. Each array is one more member, arrays/NAME.f32, of little-endian float32.
package archive

import (
	"archive/zip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/train"
)

// FormatVersion is the version of model and checkpoint files.
const FormatVersion = 2

// An index is the member index.json of an archive.
type index[Header any] struct {
	FormatVersion int    `json:"format_version"`
	Header        Header `json:"header"`
	train.State
}

const (
	indexName = "index.json"
	piece     = 1 << 16 // how many numbers are written or read at a time, so that no array is held twice
)

func memberOf(a train.Array) string { return "arrays/" + a.Name + ".f32" }

// Write saves a header and a state as one zip file, which replaces any at path only when it is whole.
func Write[Header any](path string, header Header, state train.State) error {
	return cache.Write(path, func(w io.Writer) error {
		archive := zip.NewWriter(w)
		create := func(name string) (io.Writer, error) {
			return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		}
		member, err := create(indexName)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(member).Encode(index[Header]{FormatVersion, header, state}); err != nil {
			return err
		}
		buffer := make([]byte, 0, 4*piece)
		for _, array := range state.Arrays {
			if member, err = create(memberOf(array)); err != nil {
				return err
			}
			for values := range slices.Chunk(array.Values, piece) {
				if buffer, err = binary.Append(buffer[:0], binary.LittleEndian, values); err != nil {
					return err
				}
				if _, err := member.Write(buffer); err != nil {
					return err
				}
			}
		}
		return archive.Close()
	})
}

// ErrDamaged is in the error about a file that is not as it was written.
var ErrDamaged = errors.New("damaged")

// Read loads what Write saved. The zip format's checksums show any damage.
func Read[Header any](path string) (header Header, state train.State, err error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return header, state, err
	}
	// The cause is not wrapped: a missing member must not read as a missing file.
	damaged := func(cause error) error { return fmt.Errorf("%s is %w: %s", path, ErrDamaged, cause.Error()) }
	if err != nil {
		return header, state, damaged(err)
	}
	defer archive.Close()
	content, err := fs.ReadFile(archive, indexName)
	if err != nil {
		return header, state, damaged(err)
	}
	var in index[json.RawMessage]
	err = json.Unmarshal(content, &in)
	if in.FormatVersion > FormatVersion {
		return header, state, fmt.Errorf("%s has format version %d, and this Trellis reads up to %d: upgrade Trellis", path, in.FormatVersion, FormatVersion)
	}
	if err != nil {
		return header, state, damaged(err)
	}
	if err := json.Unmarshal(in.Header, &header); err != nil {
		return header, state, damaged(err)
	}
	buffer := make([]byte, 4*piece)
	for i, array := range in.Arrays {
		if in.Arrays[i].Values, err = readArray(archive, array, buffer); err != nil {
			return header, state, damaged(err)
		}
	}
	return header, in.State, nil
}

// readArray reads an array's values through a buffer of one piece.
func readArray(archive fs.FS, array train.Array, buffer []byte) ([]float32, error) {
	member, err := archive.Open(memberOf(array))
	if err != nil {
		return nil, err
	}
	defer member.Close()
	info, err := member.Stat()
	if err != nil {
		return nil, err
	}
	size := 4
	for _, dim := range array.Dims {
		size *= dim
	}
	if info.Size() != int64(size) {
		return nil, fmt.Errorf("%s has %d bytes, which is no array of %v", memberOf(array), info.Size(), array.Dims)
	}
	values := make([]float32, size/4)
	for some := range slices.Chunk(values, piece) {
		if _, err := io.ReadFull(member, buffer[:4*len(some)]); err != nil {
			return nil, err
		}
		for j := range some {
			some[j] = math.Float32frombits(binary.LittleEndian.Uint32(buffer[4*j:]))
		}
	}
	_, err = io.Copy(io.Discard, member) // The checksum is compared at the end.
	return values, err
}
