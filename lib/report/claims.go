package report

// A thesis is something that a lecture says, in our words, and the claims of the tables that test it.
type thesis struct {
	text, evidence string
	tests          []test
}

// A test names claims of a table, by their two rows. They are those of every column.
type test struct{ table, better, worse string }

// theses are the parts of the page that opens the site.
var theses = []struct {
	lecture, about string
	all            []thesis
}{
	{"Durrett's lecture", "Greg Durrett, CS395T, lecture 19.", []thesis{
		{"Training on whole tag sequences (SLL) beats training on each word (WLL)",
			"Collobert et al. (2011), on four tasks. Their WLL also decodes word by word, so its loss is not all that differs.",
			[]test{{"collobert", "sll", "wll"}, {"wll-vs-sll", "bilstm-sll", "bilstm-wll"},
				{"collobert", "sll", "constrained"}, {"wll-vs-sll", "bilstm-sll", "bilstm-constrained"}}},
		{"Word vectors from a language model help on every task",
			"Collobert et al. (2011), with two language models. Our small ranking model stands in for LM1, and GloVe for LM2.",
			[]test{{"collobert", "sll-lm1", "sll"}, {"collobert", "sll-lm2", "sll"}}},
		{"Without those vectors, the network falls short of systems with hand-made features",
			"Collobert et al. (2011), against the benchmark system of each task. Our linear CRF stands in for those. For roles it is a weak stand-in, as the published system reads parse trees and ours does not.",
			[]test{{"collobert", "benchmark", "sll"}}},
		{"Hand-made features still add to the best network",
			"Collobert et al. (2011), with one feature for each task.",
			[]test{{"collobert", "suffix2", "sll-lm2"}, {"collobert", "pos", "sll-lm2"}, {"collobert", "gazetteer", "sll-lm2"}, {"collobert", "chunk", "sll-lm2"}}},
		{"A convolution over the sentence is level with a window, except for roles, where it is much better",
			"Collobert et al. (2011), who give no figure for the window on roles. So the lecture expects a gain only in the last line.",
			[]test{{"window-vs-sentence", "sentence", "window"}}},
		{"A network overcomes the limits of a linear CRF over indicator features",
			"The lecture argues this from unseen words, short windows and conjunctions of features, and gives no figure.",
			[]test{{"taggers", "bilstm-crf", "linear-crf"}, {"ner", "lample", "linear-crf"}}},
		{"An LSTM tags better with a state for each word, and better still if it reads both ways",
			"The lecture shows the three designs in this order, and leaves their merits as a question.",
			[]test{{"taggers", "lstm", "encoder-decoder-unaligned"}, {"taggers", "bilstm", "lstm"}}},
		{"Reading a word's characters helps",
			"Lample et al. (2016), for entities.",
			[]test{{"ner", "lample", "lample-no-characters"}, {"taggers", "bilstm-characters", "bilstm"}}},
		{"Outside resources help entity taggers",
			"Four pairs of systems, as Lample et al. (2016) list them. Our text and our name lists are far smaller than theirs.",
			[]test{{"ner", "lin-clusters", "lin"}, {"ner", "passos-lexicons", "passos"}, {"ner", "luo-linking", "luo"}, {"ner", "chiu-lexicons", "chiu"}}},
		{"An LSTM-CRF needs no outside labelled data to match taggers that have some",
			"Lample et al. (2016), against Collobert's network with gazetteers.",
			[]test{{"ner", "lample", "collobert"}}},
		{"Sparse features and a network parse better together than either does alone",
			"Durrett and Klein (2015). The lecture has the figures only as a picture.",
			[]test{{"joint-modelling", "both", "sparse"}, {"joint-modelling", "both", "dense"}}},
		{"That joint parser beats a grammar with continuous states, which can only rerank",
			"Durrett and Klein (2015). The lecture has the figures only as a picture.",
			[]test{{"constituency", "durrett", "socher"}}},
		{"The network also helps in other languages",
			"Durrett and Klein (2015), in a picture. Our eight treebanks are not theirs.",
			[]test{{"eight-languages", "durrett", "hall"}}},
		{"The biaffine parser is among the most accurate for dependencies",
			"Dozat and Manning (2017), on the Penn and Chinese Treebanks.",
			[]test{{"dependency", "biaffine", "andor"}, {"dependency", "biaffine", "kiperwasser"}}},
		{"A deep LSTM is the best labeller of semantic roles",
			"The lecture cites He et al., and gives no figure.",
			[]test{{"srl", "he2017", "sentence-cnn"}}},
	}},
	{"Zhang's chapter", "Yue Zhang, Natural Language Processing, chapter 15. It has no figures, and ranks no models. " +
		"Each claim here is the reason for one of its steps from a simpler model to the next.", []thesis{
		{"With an encoder of the whole sentence, a local tagger needs neither discrete features nor a dynamic program",
			"Section 15.1.",
			[]test{{"taggers", "bilstm-characters", "linear-crf"}, {"taggers", "bilstm", "linear-crf"}}},
		{"A search for the best tree mends heads that were chosen one by one",
			"Section 15.1.2.",
			[]test{{"arc-losses", "local-mst", "local-greedy"}}},
		{"A transition-based parser gains from BiLSTM states in the place of its many features",
			"Section 15.2.2.",
			[]test{{"transition-models", "bilstm-transition", "chen2014"}}},
		{"LSTMs over the stack, the buffer and the actions represent its state better still",
			"Section 15.2.3.",
			[]test{{"transition-models", "stack-lstm", "bilstm-transition"}}},
		{"A neural CRF gains from a BiLSTM in the place of a window",
			"Section 15.3.1.",
			[]test{{"taggers", "bilstm-crf", "tanh-crf"}}},
		{"Normalising over all trees beats classifying each span or arc alone",
			"Section 15.3.1, which has the CRF over phrase trees. That over dependency trees is our addition.",
			[]test{{"constituency", "span-crf", "local-span"}, {"arc-losses", "crf-mst", "local-mst"},
				{"constituency", "span-crf", "local-span-best"}, {"constituency", "span-crf-risk", "local-span-risk"}, {"arc-losses", "crf-risk", "local-risk"}}},
		{"Normalising over whole sequences of actions beats normalising each action",
			"Section 15.3.2. The published gain is that of Andor et al. (2016). Our global parser is also self-normalised in its local first phase, which is part of its gain.",
			[]test{{"beam", "global-8", "local-8"}, {"beam", "global-32", "local-32"}, {"taggers", "beam-global", "beam-local"}}},
		{"A network scores those sequences better than a linear model does",
			"Section 15.3.2.",
			[]test{{"beam", "global-8", "linear"}}},
	}},
}
