package corpus

import (
	"errors"
	"fmt"
	"strings"
)

// ReadNames reads a gazetteer: on each line a class, such as LOC, then a tab or a space, and a name.
// Each entry comes back as the class, a tab, and the name's tokens with spaces between them.
func ReadNames(path string) ([]string, error) {
	src, err := openSource(path, "")
	if err != nil {
		return nil, err
	}
	defer src.close()
	src.advice = "save the gazetteer as UTF-8"
	var entries []string
	for line, ok := src.next(); ok; line, ok = src.next() {
		if line = trim(line); line == "" {
			continue
		}
		cut := strings.IndexByte(line, '\t')
		if cut < 0 {
			cut = strings.IndexByte(line, ' ')
		}
		if cut < 0 {
			return nil, src.errorAt(src.number, errors.New("expected a class, a tab and a name"))
		}
		entries = append(entries, trim(line[:cut])+"\t"+strings.Join(TokenisePenn(line[cut+1:]), " "))
	}
	if src.err == nil && len(entries) == 0 {
		return nil, fmt.Errorf("%s holds no names", src.name)
	}
	return entries, src.err
}
