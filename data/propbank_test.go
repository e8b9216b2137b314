package data

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestJoinLeavesOutWhatDoesNotMatchAndResumes(t *testing.T) {
	isolate(t, "")
	h := newHost(t)
	sentence := func(id string, words ...string) string {
		lines := []string{"# sent_id = " + id}
		for i, word := range words {
			lines = append(lines, fmt.Sprintf("%d\t%s\t_\t_\t_\t_\t_\t_\t_\t_", i+1, word))
		}
		return strings.Join(lines, "\n") + "\n\n"
	}
	const skeleton = "d   0   0   [WORD]   UH   (TOP*)   -   -\n\nd   1   0   [WORD]   VB   (TOP*)   go   go.01   (V*)\n\n"
	const skeletonPath = skeletonFolder + "data/google/ewt/email/00/a-b.xml.gold_skel"
	treebank := sentence("email-a-b-0001", "too", "long") + sentence("email-a-b-0002", "Go") + sentence("email-a-b-0003", "x") + sentence("email-c-0001", "x")
	upstream := propBankSources{treebank: []pin{h.serve("ud", treebank)}, skeletons: []pin{h.serve(skeletonPath, skeleton)}}
	joined := bundle{"roles", bySA, []pin{h.serve("joined", "d\t1\t0\tGo\tVB\t(TOP*)\tgo\tgo.01\t(V*)\n\n")}}
	fetch := func() error {
		_, err := fetchPropBank(t.Context(), joined, func() propBankSources { return upstream }, nil)
		return err
	}
	_, err := bundle{files: upstream.treebank}.fetch(t.Context(), nil)
	check(t, err)
	h.serve(skeletonPath, skeleton[:20])
	wantError(t, fetch(), "checksum", "try again")
	h.serve(skeletonPath, skeleton)
	if check(t, fetch()); !joined.files[0].cached() || h.sent["ud"] != 1 || h.sent["joined"] != 0 {
		t.Errorf("sent %v", h.sent)
	}
}

// The skeletons are the mirror's joined files with their words taken out again.
func TestJoinMatchesThePinnedHashes(t *testing.T) {
	withMirror(t)
	r, err := find(propBankName)
	check(t, err)
	joined, real := bundle{r.Name, r.Licence, r.files}, upstreamPropBank()
	paths, err := joined.fetch(t.Context(), nil)
	check(t, err)
	_, err = bundle{files: real.treebank}.fetch(t.Context(), nil)
	check(t, err)
	skeletons := map[string][]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		check(t, err)
		check(t, os.Remove(path))
		for block := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			document, _, _ := strings.Cut(block, "\t")
			name := skeletonFolder + "data/" + document + ".gold_skel"
			for line := range strings.SplitSeq(block, "\n") {
				fields := strings.Split(line, "\t")
				fields[3] = "[WORD]"
				skeletons[name] = append(skeletons[name], strings.Join(fields, "   "))
			}
			skeletons[name] = append(skeletons[name], "")
		}
	}
	t.Setenv(mirrorVariable, "")
	h := newHost(t)
	upstream := propBankSources{archives: archives{snapshot: h.url + "/snapshot"}}
	for _, p := range real.treebank {
		p.url = h.url + "/already-cached"
		upstream.treebank = append(upstream.treebank, p)
	}
	var members [][2]string
	for _, p := range real.skeletons {
		content := strings.Join(skeletons[p.path], "\n") + "\n"
		upstream.skeletons = append(upstream.skeletons, h.serve(p.path, content))
		members = append(members, [2]string{"propbank-release-commit/" + p.member(), content})
	}
	h.serve("snapshot", tarOf(t, members))
	_, err = fetchPropBank(t.Context(), joined, func() propBankSources { return upstream }, nil)
	if check(t, err); len(h.sent) != 1 || h.sent["snapshot"] != 1 {
		t.Errorf("%d files were fetched", len(h.sent))
	}
}
