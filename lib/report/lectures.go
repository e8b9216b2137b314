package report

// A topic is a section or a table of a lecture, and where Trellis takes it up. Its lists are separated by spaces,
// and name lessons by their files.
type topic struct{ title, about, lessons, presets, tables string }

// A lecture is one part of the page of contents.
type lecture struct {
	title, about string
	topics       []topic
}

var lectures = []lecture{
	{"Durrett's lecture", "Greg Durrett, CS395T, lecture 19. The entries follow the slides.", []topic{
		{"Features for tagging", "A CRF over indicator features, and what it cannot learn.",
			"03-features-to-networks", "linear-crf", "taggers"},
		{"Three LSTM taggers", "Tags written out like a translation, or read off one state a word, in one direction or both.",
			"01-local-tagging 01b-encoder-decoder", "encoder-decoder lstm bilstm", "taggers"},
		{"The neural CRF and its gradient", "A network gives the potentials; expected minus gold counts flow back into it.",
			"02-wll-vs-sll 03-features-to-networks", "ffnn-crf bilstm-crf", "wll-vs-sll taggers"},
		{"Table: WLL, SLL and pretrained vectors", "Collobert's four tasks, with each loss, before and after a language model's vectors.",
			"02-wll-vs-sll 04-almost-from-scratch", "window ranking-lm", "wll-vs-sll collobert"},
		{"Table: a window or the whole sentence", "A convolution with relative positions, which semantic roles need.",
			"04-almost-from-scratch 06-semantic-roles", "window sentence-cnn", "window-vs-sentence srl"},
		{"Table: features added back", "What suffixes, gazetteers, tags and chunks still bring to the same network.",
			"04-almost-from-scratch", "window sentence-cnn", "collobert"},
		{"Table: named entities", "Character encoders, beside older systems that draw on outside resources.",
			"05-entities-and-segments", "lample2016 chiu2016 huang2015 lin2009 passos2014 luo2015", "ner"},
		{"Discrete parsing", "Sparse features on rules that are anchored to spans, with the treebank grammar as a baseline.",
			"11-tree-crfs", "pcfg hall2014", "constituency"},
		{"Continuous-state grammars", "A vector for each phrase. That rules out a chart, so the model reranks.",
			"11-tree-crfs", "socher2013", "constituency"},
		{"Figure: sparse and dense scores together", "One discrete chart that adds both kinds of score, against each alone.",
			"11-tree-crfs", "durrett2015", "joint-modelling"},
		{"Figure: other neural parsers", "The joint parser among its neural rivals, in English.",
			"10-span-parsing 11-tree-crfs", "durrett2015 socher2013 rnng", "constituency"},
		{"Figure: eight languages", "The discrete and the joint parser, beyond English.",
			"11-tree-crfs", "hall2014 durrett2015", "eight-languages"},
		{"Scoring dependency arcs", "A feed-forward or a biaffine score for each pair of words, and a search for the best tree.",
			"07-graph-parsing", "ffnn-arc biaffine", "arc-losses"},
		{"Table: dependency parsers", "Three transition-based and four graph-based systems, in English and Chinese.",
			"07-graph-parsing 08-transition-parsing 09-global-normalisation",
			"ballesteros2016 andor2016 kuncoro2016 rnng kiperwasser2016 cheng2016 hashimoto2017 biaffine", "dependency"},
		{"Why neural CRFs work", "Context, spelling, pretraining and structure, in the best systems for each task.",
			"06-semantic-roles 12-local-vs-global", "lample2016 biaffine he2017", "srl local-vs-global"},
	}},
	{"Zhang's chapter", "Yue Zhang, Natural Language Processing, chapter 15. It has no tables of results; these are ours.", []topic{
		{"15.1.1 Local tagging", "Word and character inputs, unknown words, a BiLSTM and a softmax for each word.",
			"01-local-tagging", "bilstm", "taggers"},
		{"15.1.2 Local dependency parsing", "Each word chooses its head alone, and a search mends what is no tree.",
			"07-graph-parsing", "local-arc", "arc-losses"},
		{"15.1.3 Local constituent parsing", "Each span is classified alone, and CKY assembles the tree.",
			"10-span-parsing", "local-span", "constituency"},
		{"15.1.4 Beside linear models", "What an encoder of the whole sentence does in the place of features over the structure.",
			"03-features-to-networks 12-local-vs-global", "linear-crf bilstm", "taggers local-vs-global"},
		{"15.2.1 Transitions, model 1", "Arc-standard parsing, with embeddings of 48 features of the state.",
			"08-transition-parsing", "chen2014", "transition-models"},
		{"15.2.2 Transitions, model 2", "BiLSTM states of four words take the place of those features.",
			"08-transition-parsing", "bilstm-transition", "transition-models"},
		{"15.2.3 Transitions, model 3", "An LSTM each for the stack, the buffer and the actions so far.",
			"08-transition-parsing", "stack-lstm", "transition-models"},
		{"15.3.1 Neural CRFs for sequences", "One hidden layer, then a BiLSTM, then embeddings of the labels.",
			"02-wll-vs-sll 03-features-to-networks", "tanh-crf bilstm-crf label-embedding-crf", "wll-vs-sll taggers"},
		{"15.3.1 Neural CRFs for trees", "The same loss over all trees, with a vector for each span and each rule.",
			"10-span-parsing 11-tree-crfs", "span-crf rule-crf", "constituency"},
		{"15.3.2 Globally normalised transitions", "A softmax over whole sequences of actions, with a beam standing in for their sum.",
			"09-global-normalisation", "linear-beam andor2016 beam-tagger", "beam"},
	}},
	{"Beyond the lectures", "", []topic{
		{"First steps", "Go for a reader who knows NumPy, and a first trained model.", "00-start-here", "window", ""},
		{"Segments", "Scores for whole segments, and the words of Chinese.", "05-entities-and-segments", "semi-crf", "segmentation"},
		{"Local against global", "What global training gains and costs, on every task.", "12-local-vs-global", "", "local-vs-global"},
		{"Pretrained transformers", "The same heads and losses over BERT and its kin.", "13-transformers", "bert-crf bert-biaffine bert-span", "pretrained transformers"},
		{"A project of your own", "A new encoder, three seeds against a baseline, its errors and a report.", "14-a-project-of-your-own", "", ""},
	}},
}
