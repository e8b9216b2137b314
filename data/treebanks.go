package data

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/trellis/trellis/lib/corpus"
)

//go:embed treebanks.tsv
var treebankTable string

// A treebank is a recipe for phrase trees, in the form that is shortest to write down.
type treebank struct {
	name, summary, licence, citation string
	open                             bool
	address                          string // of the folder that has its files, on GitHub
	archives                         archives
	encoding, punctuation            string
	notes                            []string
}

const (
	gitHub      = "https://raw.githubusercontent.com/"
	nltkCorpora = gitHub + "nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/"
	byNCSA      = "CC BY-NC-SA 4.0"
	tenths      = "there is no official split: each file is cut 80/10/10, in order"
	everyTen    = "there is no official split: every tenth file is dev, and every tenth test"
)

var treebankList = []treebank{
	{
		name: "gum", summary: "English trees of many genres, GUM 11.1", citation: "Zeldes 2017",
		licence: "annotation CC BY 4.0; texts by genre, some non-commercial",
		address: "amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316/", archives: archives{tar: "const.tar.gz"},
		notes: []string{"its trees are a parser's output from gold tags, not hand annotation"},
	},
	{
		name: "ptb-sample", summary: "NLTK's sample of the Penn Treebank", citation: "Marcus, Santorini and Marcinkiewicz 1993",
		licence: "(C) LDC 1995; non-commercial use only",
		address: "teropa/nlp/f89bc5a15b516208de1cfe2abe9692b7ed9a43e2/", archives: archives{tar: "combined.tar.gz"},
		notes: []string{"files 1 to 159 are train, 160 to 179 dev and 180 to 199 test, so scores are not comparable with section 23's"},
	},
	{
		name: "id-icon", summary: "Indonesian trees, ICON", citation: "Lim et al. 2023", licence: bySA, open: true, punctuation: "PUN",
		address: "aisingapore/seacorenlp-data/2dc73fa0bac510ede0d28855d644fcc0cbae658d/id/constituency/",
	},
	{
		name: "is-greynir", summary: "Icelandic trees, gold part of GreynirCorpus 1.1", citation: "Miðeind ehf. 2021",
		licence: "CC BY 4.0", open: true, punctuation: "grm",
		address: "mideind/GreynirCorpus/882bbefd874514b23a28fc24ed00f6eb82ad89d3/", archives: archives{tar: "gold.tar.gz"},
		notes: []string{"test is the official set; train and dev are half of the gold devset", "nearly every tree has the phrase S0 over all its words, which raises scores"},
	},
	{
		name: "is-icepahc", summary: "Old Icelandic trees, five sagas of IcePaHC", citation: "Wallenberg, Ingason, Sigurðsson and Rögnvaldsson 2024",
		licence: "CC BY 4.0", open: true, punctuation: `" , .`, notes: []string{tenths},
		address: "antonkarl/icecorpus/e1a9470bd6ec0491bbe19c37cc9f33a81cd4d3c6/finished/",
	},
	{
		name: "fo-farpahc", summary: "Faroese trees, FarPaHC 0.1", citation: "Sigurðsson, Ingason, Wallenberg and Rögnvaldsson 2012",
		licence: "LGPL 3.0 or later", open: true, punctuation: `" , .`, notes: []string{tenths},
		address: "einarfs/farpahc/cef7320bbea7cb8d09ecb38b61fb3648d1996a69/finished/",
	},
	{
		name: "ja-keyaki", summary: "Japanese trees, Wikipedia part of Keyaki 1.1", citation: "Butler, Yoshimoto, Hiyama, Horn, Nagasaki and Kubota 2018",
		licence: "annotation CC BY 4.0; texts CC BY-SA 3.0", open: true, punctuation: "-LRB- -RRB- PU QUOT", notes: []string{tenths},
		address: "ajb129/KeyakiTreebank/48cb62860c063cc0e46d910c5ac82d64eea1d269/", archives: archives{tar: "wikipedia.tar.gz"},
	},
	{
		name: "yi-ppchy", summary: "romanised Yiddish trees, two texts of PPCHY", citation: "Santorini 2021",
		licence: byNCSA, punctuation: "PUNC QTP", notes: []string{tenths},
		address: "beatrice57/penn-parsed-corpus-of-historical-yiddish/ba316c9d9fe0896ffa49b1a62e8c901c88648f26/data/",
	},
	{
		name: "fr-mcvf", summary: "Middle French trees, three texts of MCVF 2.0", citation: "Martineau, Hirschbühler, Kroch and Morin 2021",
		licence: byNCSA, punctuation: "PON PONFP", notes: []string{tenths},
		address: "beatrice57/mcvf-plus-ppchf/aabaa53fc673d0bdcdf5565fc5d21d10dbaeaf0e/data/MCVF_2.0_2021/parsed-files/",
	},
	{
		name: "es-cess", summary: "Spanish trees, part of CESS-ESP", citation: "Martí, Taulé, Márquez and Bertran 2007",
		licence: "none stated; research use only", encoding: "latin1", notes: []string{everyTen},
		punctuation: "Faa Fat Fc Fd Fe Fg Fh Fia Fit Fp Fpa Fpt Fs Fx",
		archives: archives{tar: "3lb.tar.gz", zip: pin{
			path: "es-cess/cess_esp.zip", bytes: 2220392, sum: "ae5b12898039e51911ae16d25c4822cb92adcfc034a2e12b57676d21d3c94884",
			url: nltkCorpora + "cess_esp.zip",
		}},
	},
}

// treebanks gives each its files from the table.
var treebanks = sync.OnceValue(func() []recipe {
	all := readPins(treebankTable)
	var recipes []recipe
	for _, t := range treebankList {
		r := recipe{
			Entry:    Entry{Name: t.name, Summary: t.summary, Tasks: []corpus.Task{corpus.Constituency, corpus.POS}, Licence: t.licence, Open: t.open, Citation: t.citation},
			archives: t.archives, encoding: t.encoding, notes: t.notes,
		}
		if t.punctuation != "" {
			r.punctuation = strings.Fields(t.punctuation)
		}
		for _, p := range all {
			if name, ok := strings.CutPrefix(p.path, t.name+"/"); ok {
				if t.address != "" {
					p.url = gitHub + t.address + name
				}
				r.files = append(r.files, p)
			}
		}
		recipes = append(recipes, r)
	}
	return recipes
})
