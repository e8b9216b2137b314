package corpus

import (
	"fmt"
	"regexp"
	"strings"
)

// unreadLayouts are well-known layouts that no reader takes, but that one would misread. Each is known by its first lines.
var unreadLayouts = []struct {
	name   string
	start  *regexp.Regexp
	advice string
}{
	{"the output of predict --k or --json", regexp.MustCompile(rankedTags.String() + "|" + rankedTrees.String() + "|" + analyses.String()),
		"to score it, give eval the gold file first"},
	{"XML", regexp.MustCompile(`(?i)\A<(\?xml|!doctype)|<enamex `), rewriteOrText},
	{"brat standoff", regexp.MustCompile(`(?m)^T\d+\t\S+ \d+ \d+(;\d+ \d+)*\t`), rewrite},
	{"PubTator standoff", regexp.MustCompile(`(?m)^\d+\|t\|.*\n\d+\|a\|`), rewrite},
	{"WebAnno TSV", regexp.MustCompile(`(?m)^"?#FORMAT=WebAnno|^\d+-\d+\t\d+-\d+\t`), "export it as CoNLL-2002 or CoNLL-U"},
	{"CoNLL-2012", regexp.MustCompile(`(?m)^\S+[ \t]+\d+[ \t]+\d+([ \t]+\S+){2}[ \t]+\S*[*-]\S*([ \t]+[^\s*]+){4}[ \t]+[(*]`),
		"for its roles, cut out the 9th to 11th columns and the last, which leaves PropBank's layout"},
	{"CoNLL-2009", regexp.MustCompile(`(?m)^\d+([ \t]+\S+){7}([ \t]+(\d+|_)){2}([ \t]+\S+){2}[ \t]+[Y_][ \t]+\S`), "convert it to CoNLL-U"},
}

const (
	rewrite       = "write it as a word and its tag a line"
	rewriteOrText = rewrite + "; if it is plain text, pass --format text"
)

// refuseUnread names the layout of lines that no reader takes, or returns nil.
func refuseUnread(lines []string) error {
	start := strings.TrimSpace(strings.Join(lines[:min(len(lines), titleLines)], "\n"))
	for _, layout := range unreadLayouts {
		if layout.start.MatchString(start) {
			return fmt.Errorf("this looks like %s, which is not read here: %s", layout.name, layout.advice)
		}
	}
	// A line with one run of characters may be columns split by bars, and its words are checked once they are known.
	content := contentOf(lines)
	unquoted := strings.ReplaceAll(strings.Join(content, " "), `"`, "")
	if runs := strings.Fields(unquoted); len(runs) >= 2*len(content) {
		if fault := markedWords(runs); fault != "" {
			return fmt.Errorf("%s: %s", fault, rewriteOrText)
		}
	}
	return nil
}
