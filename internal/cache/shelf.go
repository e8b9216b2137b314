package cache

import (
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A Shelf keeps what is costly to compute in a folder, a file for each key: a checksum, and then the content.
// It is only ever a saving of time, so it passes over whatever goes wrong, and the content is then computed again.
type Shelf struct {
	Folder string
	Limit  int64 // bytes
}

// Find gives the content of a key, or nil.
func (s Shelf) Find(key string) []byte {
	path := filepath.Join(s.Folder, key)
	content, err := os.ReadFile(path)
	if err != nil || len(content) <= sha256.Size || [sha256.Size]byte(content) != sha256.Sum256(content[sha256.Size:]) {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return content[sha256.Size:]
}

// Keep saves the content of a key.
func (s Shelf) Keep(key string, content []byte) {
	checksum := sha256.Sum256(content)
	_ = WriteBytes(filepath.Join(s.Folder, key), slices.Concat(checksum[:], content))
}

// Trim deletes what was used longest ago, until the rest is within the limit.
func (s Shelf) Trim() {
	entries, _ := os.ReadDir(s.Folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if file, err := entry.Info(); err == nil {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		total += file.Size()
		if total > s.Limit {
			_ = os.Remove(filepath.Join(s.Folder, file.Name()))
		}
	}
}
