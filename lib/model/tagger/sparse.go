package tagger

import (
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/scorer"
)

// templates are the usual groups, and more.
func templates(more ...string) scorer.Sparse {
	sparse := scorer.NoTemplates()
	sparse.Templates = append(model.List{"words", "affixes", "shape", "pos", "focus"}, more...)
	return sparse
}

// linear is the recipe of a model that has no encoder.
func linear(name string, p model.Profile, head model.Head, steps int) model.Recipe {
	r := recipe(name, p, nil, head, steps, 0.03)
	r.Clip = 0
	return r
}

// LinearCRF is the classical CRF: a weight for each pair of a sparse feature and a tag, and no network.
func LinearCRF(p model.Profile) model.Recipe {
	chain := head.UsualChain(model.SLL)
	chain.Sparse = templates()
	return linear("linear-crf", p, chain, model.Pick(p, 1000, 2500, 10000))
}

// Lin2009 is the CRF of Lin and Wu (2009), whose features include the k-means clusters of the words and phrases of
// unlabelled text. The setting clusters=none leaves them out.
func Lin2009(p model.Profile) model.Recipe {
	chain := head.UsualChain(model.SLL)
	chain.Sparse = templates("clusters")
	chain.Sparse.Clusters = model.List{"64", "256", "1024"}[:model.Pick(p, 2, 3, 3)]
	return linear("lin2009", p, chain, model.Pick(p, 800, 1600, 10000))
}

// Passos2014 is the system of Passos, Kumar and McCallum (2014): two stacked CRFs with gazetteers, and with vectors of
// phrases that learned to predict both their contexts and the lexicons that list them. With infusion=false they learn only the first.
func Passos2014(p model.Profile) model.Recipe {
	chain := head.UsualChain(model.SLL)
	chain.Sparse = templates("gazetteer")
	chain.Phrases = scorer.PhraseVectors{Size: 50, Infusion: true, Dropout: 0.1}
	chain.Stacked = true
	return linear("passos2014", p, chain, model.Pick(p, 500, 1400, 10000))
}

// Luo2015 is the joint model of Luo et al. (2015): a sparse semi-Markov CRF in which a segment takes a type and
// a link to a table of names. With linking=false the table is only a gazetteer.
func Luo2015(p model.Profile) model.Recipe {
	segments := head.UsualSegments()
	segments.Sparse = templates("gazetteer")
	segments.Linking = true
	return linear("luo2015", p, segments, model.Pick(p, 500, 1400, 10000))
}
