package toy

import "github.com/trellis/trellis/lib/corpus"

// sentence is the start symbol.
func (b *builder) sentence() {
	var clause phrase
	switch x := b.rng.Float64(); {
	case x < 0.04:
		clause = b.gardenPath()
	case x < 0.14:
		front, role, relation := b.adjunct(1)
		comma := b.word(",", ",")
		subject := b.nounPhrase(being, true, 1)
		verbs := b.verbPhrase(subject.plural, false, 1, subject.span("ARG0"), front.span(role))
		clause = join("S", verbs, b.attach(front, verbs, relation), b.attach(comma, verbs, "punct"), b.attach(subject, verbs, "nsubj"), verbs)
	case x < 0.21:
		first, and, second := b.clause(1), b.word(pick(b, []string{"and", "but"}), "CC"), b.clause(0)
		clause = join("S", first, first, b.attach(and, second, "cc"), b.attach(second, first, "conj"))
	default:
		clause = b.clause(2)
	}
	stop := b.attach(b.word(".", "."), clause, "punct")
	clause.tree.Children = append(clause.tree.Children, stop.tree)
	b.finish(clause)
}

// gardenPath writes the likes of "The old man the boats".
func (b *builder) gardenPath() phrase {
	subject, v := b.group(), pick(b, gardenVerbs)
	head := b.chunk("VP", b.word(v.base, "VBP"))
	object := b.attach(b.commonNoun(thing), head, "obj")
	b.frame(head, v, subject.span("ARG0"), object.span("ARG1"))
	return join("S", head, b.attach(subject, head, "nsubj"), join("VP", head, head, object))
}

func (b *builder) clause(depth int) phrase {
	switch x := b.rng.Float64(); {
	case x < 0.07:
		return b.copular(depth)
	case x < 0.14:
		return b.passive(depth)
	}
	subject := b.nounPhrase(being, true, depth)
	verbs := b.verbPhrase(subject.plural, false, depth, subject.span("ARG0"))
	return join("S", verbs, b.attach(subject, verbs, "nsubj"), verbs)
}

// be writes a form of "be" that agrees with its subject.
func (b *builder) be(subject phrase) phrase {
	forms := [][2]string{{"was", "VBD"}, {"is", "VBZ"}}
	if subject.plural {
		forms = [][2]string{{"were", "VBD"}, {"are", "VBP"}}
	}
	form := forms[b.rng.IntN(2)]
	return b.wordAs(form[0], form[1], "AUX")
}

func (b *builder) copular(depth int) phrase {
	subject := b.nounPhrase(pick(b, []sort{being, thing}), true, depth)
	be := b.chunk("VP", b.be(subject))
	adjective := b.word(b.rarely(adjectives, "ish", "ous", "ed"), "JJ")
	quality := b.chunk("ADJP", join("ADJP", adjective, adjective))
	b.frame(be, verb{base: "be"}, subject.span("ARG1"), quality.span("ARG2"))
	return join("S", quality, b.attach(subject, quality, "nsubj"), join("VP", quality, b.attach(be, quality, "cop"), quality))
}

func (b *builder) passive(depth int) phrase {
	subject, v := b.nounPhrase(pick(b, []sort{thing, being}), true, depth), b.transitive()
	be, head := b.be(subject), b.word(v.participle, "VBN")
	b.chunk("VP", join("VP", head, be, head))
	parts, roles := []phrase{head}, []corpus.Span{subject.span("ARG1")}
	if b.chance(0.7) {
		kind, role, relation := being, "ARG0", "obl:agent"
		if b.chance(0.25) {
			kind, role, relation = place, "ARGM-LOC", "obl"
		}
		by := b.attach(b.prepositional("by", kind, 0), head, relation)
		parts, roles = append(parts, by), append(roles, by.span(role))
	}
	b.frame(head, v, roles...)
	verbs := join("VP", head, b.attach(be, head, "aux:pass"), join("VP", head, parts...))
	return join("S", head, b.attach(subject, head, "nsubj:pass"), verbs)
}

func (b *builder) relativeClause(noun phrase) phrase {
	form := pick(b, [][2]string{{"that", "WDT"}, {"who", "WP"}})
	word := b.word(form[0], form[1])
	who := b.chunk("NP", join("WHNP", word, word))
	verbs := b.verbPhrase(noun.plural, false, 0, noun.span("ARG0"), who.span("R-ARG0"))
	return join("SBAR", verbs, b.attach(who, verbs, "nsubj"), join("S", verbs, verbs))
}

// reducedRelative writes the middle of "The horse raced past the barn fell".
func (b *builder) reducedRelative(noun phrase) phrase {
	v := pick(b, verbs("race walk train sail"))
	head := b.chunk("VP", b.word(v.participle, "VBN"))
	where := b.attach(b.prepositional(pick(b, []string{"past", "in", "near"}), place, 0), head, "obl")
	b.frame(head, v, noun.span("ARG1"), where.span("ARGM-LOC"))
	return join("VP", head, head, where)
}

// adjunct writes a time, place or manner, and returns its role and relation.
func (b *builder) adjunct(depth int) (p phrase, role, relation string) {
	adverb := func(text string) phrase {
		word := b.word(text, "RB")
		return b.chunk("ADVP", join("ADVP", word, word))
	}
	switch x := b.rng.Float64(); {
	case x < 0.4:
		return b.prepositional(pick(b, []string{"in", "near", "at", "on", "past"}), place, 0), "ARGM-LOC", "obl"
	case x < 0.6:
		return adverb(b.rarely(manners, "ly")), "ARGM-MNR", "advmod"
	case x < 0.78:
		return adverb(pick(b, times)), "ARGM-TMP", "advmod"
	case x < 0.88 || depth == 0:
		return b.prepositional(pick(b, []string{"after", "before"}), pick(b, []sort{thing, being}), 0), "ARGM-TMP", "obl"
	}
	return b.subordinate(pick(b, []string{"after", "before", "while"})), "ARGM-TMP", "advcl"
}

func (b *builder) subordinate(conjunction string) phrase {
	word := b.chunk("SBAR", b.wordAs(conjunction, "IN", "SCONJ"))
	clause := b.clause(0)
	return join("SBAR", clause, b.attach(word, clause, "mark"), clause)
}

func (b *builder) frame(head phrase, v verb, roles ...corpus.Span) {
	b.Frames = append(b.Frames, corpus.Frame{Predicate: head.head, Roleset: v.base + ".01", Arguments: append([]corpus.Span{head.span("V")}, roles...)})
}
