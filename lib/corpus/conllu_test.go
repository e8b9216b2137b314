package corpus

import (
	"strings"
	"testing"
)

// chain makes each word the head of the next, and tags them all.
func chain(s Sentence) Sentence {
	var out Sentence
	for i := range s.Words {
		out.Heads, out.Relations = append(out.Heads, i), append(out.Relations, "dep")
		out.POS, out.XPOS = append(out.POS, "X"), append(out.XPOS, "FW")
	}
	return out
}

func TestArcsComeBackAsCoNLLU(t *testing.T) {
	tabs := replacing("|", "\t")
	for in, want := range map[string]string{
		"Don't  go.\n\nHi\tyou\n": "# sent_id = 1\n# text = Don't go.\n1|Do|_|X|FW|_|0|dep|_|SpaceAfter=No\n2|n't|_|X|FW|_|1|dep|_|_\n" +
			"3|go|_|X|FW|_|2|dep|_|SpaceAfter=No\n4|.|_|X|FW|_|3|dep|_|_\n\n# sent_id = 2\n# text = Hi you\n1|Hi|_|X|FW|_|0|dep|_|_\n2|you|_|X|FW|_|1|dep|_|_\n\n",
		"Cats NNS\nnap VBP\n":   "# sent_id = 1\n# text = Cats nap\n1|Cats|_|X|NNS|_|0|dep|_|_\n2|nap|_|X|VBP|_|1|dep|_|_\n\n",
		"Cats NOUN\nnap VERB\n": "# sent_id = 1\n# text = Cats nap\n1|Cats|_|NOUN|FW|_|0|dep|_|_\n2|nap|_|VERB|FW|_|1|dep|_|_\n\n",
		"# x\n1-2|im|_|_|_|_|_|_|_|_\n1|in|in|ADP|_|_|_|_|_|_\n2|dem|der|_|ART|Case=Dat|_|_|_|A=b": "# x\n1-2|im|_|_|_|_|_|_|_|_\n1|in|in|ADP|FW|_|0|dep|_|_\n2|dem|der|X|ART|Case=Dat|1|dep|_|A=b\n\n",
		"1|Cats|cat|N|NNS|pl|2|SBJ|2|SBJ\n2|nap|nap|V|VBP|_|0|ROOT|0|ROOT\n\n":                     "1|Cats|cat|N|NNS|pl|0|dep|2|SBJ\n2|nap|nap|V|VBP|_|1|dep|0|ROOT\n\n",
	} {
		if got, err := predict(write(t, tabs(in)), Dependency, chain); got != tabs(want) || err != nil {
			t.Errorf("%q:\ngot %q, %v", in, got, err)
		}
	}
}

func TestFaultyArcs(t *testing.T) {
	const first, second = "1 a _ X _ _ 0 root _ _\n", "2 b _ X _ _ 1 dep _ _\n"
	for content, want := range map[string][]string{
		first + "1-2 ab _ _ _ _ _ _ _ _\n" + second: {"f:2:", "next word"},
		first + "2-3 bc _ _ _ _ _ _ _ _\n" + second: {"f:2:", "past the last"},
		"1 a _ X _ _ _ _ _ _\n":                     {"f:1:", "all _"},
		"Cats NNS\nnap VBP\n":                       {"no heads", "--format conllu"},
	} {
		_, err := ReadFile(write(t, content), Options{Task: Dependency})
		wantError(t, err, want...)
	}
	_, err := ReadPair(write(t, first+"\n"+first+second), write(t, first+"\n"+first+strings.Replace(second, "b", "c", 1)), Options{Task: Dependency})
	wantError(t, err, "f:3:", `"c" where the gold has "b"`)
}
