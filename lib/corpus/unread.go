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
	{"brat standoff without its text", regexp.MustCompile(`(?m)^T\d+\t\S+ \d+ \d+(;\d+ \d+)*\t`), "name it NAME.ann, and put its text in NAME.txt"},
	{"PubTator standoff", regexp.MustCompile(`(?m)^\d+\|t\|.*\n\d+\|a\|`), rewrite},
	{"WebAnno TSV that is damaged or older than version 3", regexp.MustCompile(`(?m)^"?#FORMAT=WebAnno|^\d+-\d+\t\d+-\d+\t`), "export it again as TSV 3"},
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
			return fmt.Errorf("%s: for Mira/NNP, pass --format wordtag; otherwise %s", fault, rewriteOrText)
		}
	}
	return nil
}
