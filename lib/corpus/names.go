package corpus

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	nameLine   = regexp.MustCompile(`^"?([^\s,;"]+)"?(?: *([\t,;])| )(.*)$`) // a class, a separator unless it is a space, and the rest
	nameHeader = regexp.MustCompile(`(?i)^(?:class|type|label|tag|category) (?:name|entity|text|word)s?$`)
)

// ReadNames reads a gazetteer: on each line a class, such as LOC, then a tab, comma, semicolon or space, and a name.
// It passes over a header row such as "class,name", and comments that start with "# ".
// Each entry comes back as the class, a tab, and the name's tokens with spaces between them.
func ReadNames(path string) ([]string, error) {
	src, err := openSource(path, "")
	if err != nil {
		return nil, err
	}
	defer src.close()
	src.advice = "save the gazetteer as UTF-8"
	var entries []string
	lines := contentOf(src.sample(0, sampleLines))
	divided := 2*count(lines, func(line string) bool { // Then a line with only spaces is a title, or damaged.
		parts := nameLine.FindStringSubmatch(trim(line))
		return parts != nil && parts[2] != ""
	}) > len(lines)
	for line, ok := src.next(); ok; line, ok = src.next() {
		if strings.Trim(line, " \t,;") == "" || strings.HasPrefix(line, "# ") {
			continue
		}
		var fields []string
		if parts := nameLine.FindStringSubmatch(trim(line)); parts != nil && parts[2] != "" {
			fields = separator{char: parts[2][0], quoted: true}.split(nil, line)
			if parts[2] != "\t" && !strings.Contains(line, `"`) {
				fields = []string{parts[1], strings.TrimRight(parts[3], parts[2])} // The name may hold that mark too.
			}
		} else if parts != nil && !divided && !strings.Contains(line, "\t") {
			fields = []string{parts[1], parts[3]}
		}
		if len(fields) != 2 || strings.TrimSpace(fields[1]) == "" {
			return nil, src.errorAt(src.number, fmt.Errorf("%.40q is not a class of one word, a tab and a name", line))
		}
		if entries != nil || !nameHeader.MatchString(fields[0]+" "+fields[1]) {
			entries = append(entries, fields[0]+"\t"+strings.Join(TokenisePenn(fields[1]), " "))
		}
	}
	if src.err == nil && len(entries) == 0 {
		return nil, fmt.Errorf("%s holds no names", src.name)
	}
	return entries, src.err
}
