package data

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
)

// PropBank publishes its annotation of the English Web Treebank without the words, as one skeleton a document.
// The corpus is those skeletons with the words of the UD treebank filled in.
const (
	propBankRepository = "propbank/propbank-release"
	propBankCommit     = "4abade0b53ce4a181e1d98b3518101c1a44d395a"
	skeletonFolder     = "propbank-release/"
	// shiftedSentence has as many words as its skeleton, but not the same ones.
	shiftedSentence = "answers-20111106144630AAadR8l_ans-0005"
)

//go:embed propbank.tsv
var skeletonTable string

// propBankSources are the files that the corpus is joined from.
type propBankSources struct {
	treebank  []pin // train, dev and test
	skeletons []pin
	archives  archives // of the skeletons
}

func upstreamPropBank() propBankSources {
	sources := propBankSources{
		treebank: pinned("ud-en-ewt", "en_ewt-ud-train.conllu", "en_ewt-ud-dev.conllu", "en_ewt-ud-test.conllu"),
		archives: archives{snapshot: "https://github.com/" + propBankRepository + "/archive/" + propBankCommit + ".tar.gz"},
	}
	for _, p := range readPins(skeletonTable) {
		p.url = gitHub + propBankRepository + "/" + propBankCommit + "/" + p.path
		p.path = skeletonFolder + p.path
		sources.skeletons = append(sources.skeletons, p)
	}
	return sources
}

// fetchPropBank returns the paths of the joined files, making any that neither the cache nor the mirror has.
func fetchPropBank(ctx context.Context, joined bundle, upstream func() propBankSources, log io.Writer) ([]string, error) {
	paths, missing, err := joined.gather()
	if err != nil || len(missing) == 0 {
		return paths, err
	}
	sources := upstream()
	treebankPaths, err := bundle{joined.name, joined.licence, sources.treebank}.fetch(ctx, log)
	if err != nil {
		return nil, err
	}
	skeletonPaths, err := sources.archives.fetch(ctx, bundle{joined.name, joined.licence, sources.skeletons}, log)
	if err != nil {
		return nil, err
	}
	skeletons := map[string]string{}
	for i, p := range sources.skeletons {
		skeletons[p.path] = skeletonPaths[i]
	}
	for i, p := range joined.files {
		err := p.place(func(path string) error {
			text, err := joinPropBank(treebankPaths[i], skeletons)
			if err != nil {
				return err
			}
			return cache.Save(path, bytes.NewReader(text), p.sum, "the joined file")
		})
		if err != nil {
			return nil, fmt.Errorf("cannot make %s from its upstream files: %w; set %s to a folder that has a copy", p.path, err, mirrorVariable)
		}
	}
	return paths, nil
}

// joinPropBank goes through a treebank in order and writes each sentence's skeleton with its words.
// It leaves out a sentence whose skeleton is missing or of another length. skeletons gives the place of each on disk.
func joinPropBank(treebank string, skeletons map[string]string) ([]byte, error) {
	reader, err := corpus.Open(treebank, corpus.Options{Format: corpus.CoNLLU})
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	var out bytes.Buffer
	var inHand string
	var document [][][]string
	for {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return out.Bytes(), nil
		} else if err != nil {
			return nil, err
		}
		path, number := skeletonOf(record.Lines)
		if skeletons[path] == "" {
			continue
		}
		if path != inHand {
			if document, err = readSkeleton(skeletons[path]); err != nil {
				return nil, err
			}
			inHand = path
		}
		if number < 0 || number >= len(document) || len(document[number]) != len(record.Sentence.Words) {
			continue
		}
		for i, fields := range document[number] {
			fields[3] = record.Sentence.Words[i]
			out.WriteString(strings.Join(fields, "\t") + "\n")
		}
		out.WriteByte('\n')
	}
}

// skeletonOf turns a sent_id, GENRE-NAME-NNNN, into the path of its document's skeleton and its place there, from 0.
func skeletonOf(lines []string) (path string, number int) {
	for _, line := range lines {
		id, ok := strings.CutPrefix(line, "# sent_id = ")
		genre, rest, _ := strings.Cut(id, "-")
		if end := strings.LastIndexByte(rest, '-'); ok && end > 0 && id != shiftedSentence {
			number, _ = strconv.Atoi(rest[end+1:]) // 0, and so no sentence, if it is not a number
			return skeletonFolder + "data/google/ewt/" + genre + "/00/" + rest[:end] + ".xml.gold_skel", number - 1
		}
	}
	return "", 0
}

// readSkeleton returns a document's fields by sentence and word. A sentence's place is the number in its second field.
func readSkeleton(path string) ([][][]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var document [][][]string
	for i, line := range strings.Split(string(text), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		number, err := strconv.Atoi(fields[min(1, len(fields)-1)])
		if len(fields) < 8 || err != nil || number < 0 {
			return nil, fmt.Errorf("%s:%d: not a line of a skeleton", path, i+1)
		}
		if number >= len(document) {
			document = slices.Concat(document, make([][][]string, number+1-len(document)))
		}
		document[number] = append(document[number], fields)
	}
	return document, nil
}
