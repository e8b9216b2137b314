package data

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// A pin is one file with known content.
type pin struct {
	path  string // under the mirror, and under "data" in the cache
	bytes int64
	sum   string // SHA-256
	url   string // empty if no address serves these bytes
	split string // of a treebank's file: train, dev, test, or all three
	rough bool   // bytes is only an estimate
}

//go:embed pins.tsv
var pinTable string

var pins = sync.OnceValue(func() map[string]pin {
	byPath := map[string]pin{}
	for _, p := range readPins(pinTable) {
		byPath[p.path] = p
	}
	return byPath
})

// readPins reads a built-in table: a header, then a path, size, hash and perhaps an address or a split a line.
func readPins(table string) []pin {
	var all []pin
	lines := strings.Split(strings.TrimSpace(table), "\n")
	for _, line := range lines[1:] {
		fields := strings.Split(line, "\t")
		p := pin{path: fields[0], sum: fields[2]}
		p.bytes, _ = strconv.ParseInt(fields[1], 10, 64) // A test checks the tables.
		if strings.HasSuffix(lines[0], "split") {
			p.split = fields[3]
		} else if len(fields) > 3 && fields[3] != "-" {
			p.url = fields[3]
		}
		all = append(all, p)
	}
	return all
}

// pinned returns the pins of files in one folder.
func pinned(folder string, names ...string) []pin {
	files := make([]pin, len(names))
	for i, name := range names {
		files[i] = pins()[folder+"/"+name]
	}
	return files
}

func totalBytes(files []pin) int64 {
	var total int64
	for _, p := range files {
		total += p.bytes
	}
	return total
}
