package data

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// An Entry describes a corpus of the catalogue.
type Entry struct {
	Name     string        `json:"name"`
	Summary  string        `json:"summary"`
	Tasks    []corpus.Task `json:"tasks,omitzero"` // the first is the default
	Licence  string        `json:"licence"`
	Open     bool          `json:"open"` // a shared page may quote its sentences
	Citation string        `json:"citation,omitzero"`
	Bytes    int64         `json:"bytes,omitzero"` // on disk
	Cached   bool          `json:"cached"`
}

// A recipe says how to make a corpus from its files.
type recipe struct {
	Entry
	files       []pin // train, dev and test; or train and test, and dev is held out; or a treebank's, each with its split
	archives    archives
	encoding    string
	punctuation []string // nil for Penn's or the universal tags
	columns     []corpus.Column
	notes       []string
	mend        func(*corpus.Sentence)
}

const (
	toyName      = "toy"
	propBankName = "propbank-ewt"
	bySA         = "CC BY-SA 4.0"
)

func catalogue() []recipe {
	type tasks = []corpus.Task
	type columns = []corpus.Column
	ud := func(folder, prefix string) []pin {
		return pinned(folder, prefix+"-ud-train.conllu", prefix+"-ud-dev.conllu", prefix+"-ud-test.conllu")
	}
	conll2002 := func(code, prefix, language string) recipe {
		return recipe{
			Entry: Entry{
				Name: "conll2002-" + code, Summary: language + " news: PER, ORG, LOC and MISC", Tasks: tasks{corpus.NER, corpus.POS},
				Licence: "research within the CoNLL-2002 shared task only", Citation: "Tjong Kim Sang 2002",
			},
			files:   pinned("conll2002", prefix+".train", prefix+".testa", prefix+".testb"),
			columns: columns{corpus.WordColumn, corpus.POSColumn, corpus.NERColumn},
		}
	}
	recipes := []recipe{
		{Entry: Entry{
			Name: toyName, Summary: "synthetic English from a seeded grammar, built in", Licence: "MIT", Open: true,
			Tasks: tasks{corpus.Chunk, corpus.POS, corpus.NER, corpus.Segment, corpus.SRL, corpus.Dependency, corpus.Constituency},
		}},
		{
			Entry: Entry{
				Name: "conll2000", Summary: "Wall Street Journal chunks", Tasks: tasks{corpus.Chunk, corpus.POS},
				Licence: "none stated; research use only", Citation: "Tjong Kim Sang and Buchholz 2000",
			},
			files: pinned("conll2000", "train.txt", "test.txt"),
			archives: archives{zipFolder: "conll2000", zip: pin{
				path: "conll2000/conll2000.zip", bytes: 756607, sum: "01e65164f268366e7caa0db92332a1955d081908c87016e2c7640c3c5279b7cd",
				url: nltkCorpora + "conll2000.zip",
			}},
			columns: columns{corpus.WordColumn, corpus.POSColumn, corpus.ChunkColumn},
			notes:   []string{"its POS tags are the Brill tagger's output, not gold"},
		},
		{
			Entry: Entry{
				Name: "ewt", Summary: "English Web Treebank, UD 2.16", Tasks: tasks{corpus.POS, corpus.Dependency},
				Licence: bySA, Open: true, Citation: "Silveira et al. 2014",
			},
			files: ud("ud-en-ewt", "en_ewt"),
		},
		{
			Entry: Entry{
				Name: "uner-ewt", Summary: "Universal NER on English web text: PER, ORG and LOC", Tasks: tasks{corpus.NER},
				Licence: bySA, Open: true, Citation: "Mayhew et al. 2024",
			},
			files:   pinned("uner-en-ewt", "en_ewt-ud-train.iob2", "en_ewt-ud-dev.iob2", "en_ewt-ud-test.iob2"),
			columns: columns{corpus.IgnoredColumn, corpus.WordColumn, corpus.NERColumn},
			notes:   []string{"train is a pre-release: its tags B-O, B-OTH and I-OTH, which dev and test lack, are read as O"},
			mend: func(s *corpus.Sentence) {
				s.Entities = slices.DeleteFunc(s.Entities, func(e corpus.Span) bool { return e.Label == "O" || e.Label == "OTH" })
			},
		},
		{
			Entry: Entry{
				Name: "wnut17", Summary: "rare and emerging entities in social media", Tasks: tasks{corpus.NER},
				Licence: "CC BY 4.0", Open: true, Citation: "Derczynski, Nichols, van Erp and Limsopatham 2017",
			},
			files:   pinned("wnut17", "wnut17train.conll", "emerging.dev.conll", "emerging.test.annotated"),
			columns: columns{corpus.WordColumn, corpus.NERColumn},
		},
		{
			Entry: Entry{
				Name: "btc", Summary: "Broad Twitter Corpus: PER, ORG and LOC", Tasks: tasks{corpus.NER},
				Licence: "CC BY 4.0", Open: true, Citation: "Derczynski, Bontcheva and Roberts 2016",
			},
			files:   pinned("btc", "btc.train", "btc.dev", "btc.test"),
			columns: columns{corpus.WordColumn, corpus.NERColumn},
			notes:   []string{"the few words that are empty or only white space are read as _"},
			mend: func(s *corpus.Sentence) {
				for i, word := range s.Words {
					if strings.TrimSpace(word) == "" {
						s.Words[i] = "_"
					}
				}
			},
		},
		conll2002("es", "esp", "Spanish"),
		conll2002("nl", "ned", "Dutch"),
		{
			Entry: Entry{
				Name: propBankName, Summary: "PropBank roles and phrase trees on English web text", Tasks: tasks{corpus.SRL, corpus.POS, corpus.Constituency},
				Licence: bySA, Open: true, Citation: "Pradhan et al. 2022; words from Silveira et al. 2014",
			},
			files: pinned(propBankName, "ewt.train.conll", "ewt.dev.conll", "ewt.test.conll"),
			notes: []string{"its predicates include nouns and adjectives, so scores are not comparable with CoNLL-2005's"},
		},
		{
			Entry: Entry{
				Name: "gsd-zh", Summary: "traditional Chinese, UD 1.4", Tasks: tasks{corpus.POS, corpus.Segment, corpus.Dependency},
				Licence: "CC BY-NC-SA 4.0", Citation: "Shen, McDonald, Zeman and Qi, UD Chinese GSD",
			},
			files: ud("ud-zh-gsd-v1", "zh"),
		},
		{
			Entry: Entry{
				Name: "gsdsimp-zh", Summary: "simplified Chinese, words only", Tasks: tasks{corpus.Segment},
				Licence: bySA, Open: true, Citation: "Qi and Yasuoka, UD Chinese GSDSimp; training words from Mayhew et al. 2024",
			},
			files: pinned("ud-zh-gsdsimp", "zh_gsdsimp-ud-train.iob2", "zh_gsdsimp-ud-dev.conllu", "zh_gsdsimp-ud-test.conllu"),
			mend:  func(s *corpus.Sentence) { *s = corpus.Sentence{Words: s.Words} },
		},
		{
			Entry: Entry{
				Name: "it-old", Summary: "Dante's Comedy, UD 2.13; a third of the trees are non-projective", Tasks: tasks{corpus.POS, corpus.Dependency},
				Licence: bySA, Open: true, Citation: "Corbetta, Passarotti, Cecchini and Moretti 2023",
			},
			files: ud("ud-it-old", "it_old"),
		},
	}
	return append(recipes, treebanks()...)
}

// List describes every corpus that [Load] knows.
func List() []Entry {
	var entries []Entry
	for _, r := range catalogue() {
		r.Bytes = totalBytes(r.files)
		r.Cached = !slices.ContainsFunc(r.files, func(p pin) bool { return !p.cached() })
		entries = append(entries, r.Entry)
	}
	return entries
}

func find(name string) (recipe, error) {
	var names []string
	for _, r := range catalogue() {
		if strings.EqualFold(r.Name, name) {
			return r, nil
		}
		names = append(names, r.Name)
	}
	if _, ok := licensed[strings.ToLower(name)]; ok {
		return recipe{}, fmt.Errorf("%s needs a licence, so Trellis cannot fetch it: point to your own copy, as in --train FOLDER", name)
	}
	return recipe{}, fmt.Errorf("unknown corpus %q: choose from %s", name, strings.Join(names, ", "))
}

// task returns the default for "", and refuses a task that the corpus has no annotation for.
func (e Entry) task(task corpus.Task) (corpus.Task, error) {
	if task == "" {
		return e.Tasks[0], nil
	}
	if !slices.Contains(e.Tasks, task) {
		return "", fmt.Errorf("%s has no annotation for the task %q: it has %s", e.Name, task, strings.Trim(fmt.Sprint(e.Tasks), "[]"))
	}
	return task, nil
}
