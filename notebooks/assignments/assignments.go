// Package assignments holds the masters of the course's assignments, solutions included. The packages below it hold
// their checks, and the training code that their experiments share. docs/teaching.md says how to release and grade them.
package assignments

import (
	"embed"
	"fmt"
	"strings"

	"github.com/trellis/trellis/lib/classroom"
)

//go:embed *.ipynb
var files embed.FS

// List reads every master, in the order of their names.
func List() (masters []*classroom.Master, err error) {
	entries, err := files.ReadDir(".")
	for _, entry := range entries {
		m, err := classroom.ReadMaster(files, entry.Name())
		if err != nil {
			return nil, err
		}
		masters = append(masters, m)
	}
	return masters, err
}

// Find takes a master's name, such as "1-chains", or either half of it.
func Find(name string) (*classroom.Master, error) {
	masters, err := List()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, m := range masters {
		if number, topic, _ := strings.Cut(m.Name, "-"); name == m.Name || name == number || name == topic {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return nil, fmt.Errorf("there is no assignment %q: use one of %s", name, strings.Join(names, ", "))
}
