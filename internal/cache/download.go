package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

var errChecksum = errors.New("the wrong checksum")

// Save copies from to the file at path, provided that its SHA-256 is sum. source names from in errors.
func Save(path string, from io.Reader, sum, source string) error {
	return Write(path, func(w io.Writer) error { return Verify(io.TeeReader(from, w), sum, source) })
}

// Verify reads from to its end, and fails unless its SHA-256 is sum. source names from in errors.
func Verify(from io.Reader, sum, source string) error {
	hash := sha256.New()
	if _, err := io.Copy(hash, from); err != nil {
		return fmt.Errorf("copying %s: %w", source, err)
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != sum {
		return fmt.Errorf("%s has %w: SHA-256 %s, expected %s", source, errChecksum, got, sum)
	}
	return nil
}

// Download is Save for a [Stream]. If it fails, what has arrived stays beside path, and the next call goes on from there.
// The caller must hold a lock that keeps other writers away.
func Download(ctx context.Context, path, url, sum string, log io.Writer) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	part, err := os.OpenFile(path+".part", os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return explainFullDisk(path, err)
	}
	defer part.Close()
	earlier, err := part.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	rest := &stream{ctx: ctx, url: url, log: log, offset: earlier}
	defer rest.Close()
	added, err := io.Copy(part, rest)
	if err != nil {
		if earlier+added == 0 {
			_ = os.Remove(part.Name())
		}
		return explainFullDisk(path, err)
	}

	err = Save(path, io.NewSectionReader(part, 0, earlier+added), sum, url)
	if err != nil && !errors.Is(err, errChecksum) {
		return err
	}
	if err := os.Remove(part.Name()); err != nil {
		return err
	}
	if err != nil && earlier > 0 { // The fault may be in the earlier bytes.
		return Download(ctx, path, url, sum, log)
	}
	return err
}
