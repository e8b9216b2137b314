package toy

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
)

// A predicate is a verb phrase in the making.
type predicate struct {
	verb        verb
	head        phrase
	auxiliaries []phrase
	parts       []phrase // the verb and what follows it
	roles       []corpus.Span
}

// verbPhrase writes a verb, its complements and perhaps an adjunct. roles are its arguments so far, the subject first.
// An infinitive starts with "to", and continues the chunk of the verb before it.
func (b *builder) verbPhrase(plural, infinitive bool, depth int, roles ...corpus.Span) phrase {
	p := &predicate{roles: slices.Clone(roles)}
	start := func(v verb) { b.inflect(p, v, plural, infinitive) }
	switch x := b.rng.Float64(); {
	case x < 0.17:
		start(pick(b, intransitives))
	case x < 0.29:
		start(pick(b, givers))
		b.gift(p, depth)
	case x < 0.36:
		start(pick(b, phrasals))
		if particle := pick(b, particles); b.chance(0.55) {
			word := b.word(particle, "RP")
			b.add(p, b.chunk("PRT", join("PRT", word, word)), "compound:prt", "")
			b.add(p, b.commonNoun(pick(b, []sort{thing, place})), "obj", "ARG1")
		} else {
			b.add(p, b.prepositional(particle, pick(b, []sort{place, place, thing}), 0), "obl", "ARGM-DIR")
		}
	case x < 0.43 && depth > 0:
		if start(pick(b, sayers)); b.chance(0.6) {
			b.add(p, b.subordinate("that"), "ccomp", "ARG1")
		} else {
			clause := b.clause(0)
			b.add(p, join("SBAR", clause, clause), "ccomp", "ARG1")
		}
		return b.closePredicate(p)
	case x < 0.49 && depth > 0 && !infinitive:
		start(pick(b, wanters))
		wish := b.verbPhrase(plural, true, 0, roles[0])
		b.add(p, join("S", wish, wish), "xcomp", "ARG1")
		return b.closePredicate(p)
	default:
		start(b.transitive())
		b.object(p, depth)
	}
	if len(p.parts) == 1 && b.chance(0.7) || b.chance(0.22) {
		adjunct, role, relation := b.adjunct(depth)
		b.add(p, adjunct, relation, role)
	}
	return b.closePredicate(p)
}

func (b *builder) transitive() verb {
	if b.chance(0.06) {
		return verbs(b.coin("ise", "ate", ""))[0]
	}
	return pick(b, transitives)
}

// inflect writes the verb with any auxiliaries, as one chunk.
func (b *builder) inflect(p *predicate, v verb, plural, infinitive bool) {
	first := len(b.Words)
	var relations []string
	auxiliary := func(word phrase, relation, role string) {
		p.auxiliaries, relations = append(p.auxiliaries, word), append(relations, relation)
		if role != "" {
			p.roles = append(p.roles, word.span(role))
		}
	}
	text, tag := v.base, "VB"
	switch x := b.rng.Float64(); {
	case infinitive:
		auxiliary(b.word("to", "TO"), "mark", "")
	case x < 0.15:
		if auxiliary(b.word(pick(b, modals), "MD"), "aux", "ARGM-MOD"); b.chance(0.3) {
			auxiliary(b.wordAs("not", "RB", "PART"), "advmod", "ARGM-NEG")
		}
	case x < 0.55:
		text, tag = v.past, "VBD"
	case plural:
		tag = "VBP"
	default:
		text, tag = withS(v.base), "VBZ"
	}
	p.verb, p.head = v, b.word(text, tag)
	p.parts = []phrase{p.head}
	for i, word := range p.auxiliaries {
		b.attach(word, p.head, relations[i])
	}
	if infinitive {
		b.Chunks[len(b.Chunks)-1].End = p.head.end
	} else {
		b.chunk("VP", phrase{start: first, end: p.head.end})
	}
}

// add hangs a part on the verb, as an argument unless role is empty.
func (b *builder) add(p *predicate, part phrase, relation, role string) {
	if p.parts = append(p.parts, b.attach(part, p.head, relation)); role != "" {
		p.roles = append(p.roles, part.span(role))
	}
}

// object writes a direct object, and perhaps a preposition that may belong to it or to the verb.
// A tool mostly goes with the verb and a thing mostly with the noun, but neither always.
func (b *builder) object(p *predicate, depth int) {
	kind := pick(b, []sort{thing, being, being, place})
	if !b.chance(0.3) {
		b.add(p, b.nounPhrase(kind, false, min(depth, 1)), "obj", "ARG1")
		return
	}
	noun := b.commonNoun(kind)
	preposition, what, role, toVerb := "with", tool, "ARGM-MNR", 0.85
	switch x := b.rng.Float64(); {
	case x < 0.3:
		what, toVerb = thing, 0.1
	case x < 0.6:
		preposition, what, role, toVerb = pick(b, []string{"on", "in"}), place, "ARGM-LOC", 0.5
	}
	if modifier := b.prepositional(preposition, what, 0); b.chance(toVerb) {
		b.add(p, noun, "obj", "ARG1")
		b.add(p, modifier, "obl", role)
	} else {
		b.add(p, join("NP", noun, noun, b.attach(modifier, noun, "nmod")), "obj", "ARG1")
	}
}

// gift writes "the dog food" as one object or as two, or "a book to Mira".
func (b *builder) gift(p *predicate, depth int) {
	switch x := b.rng.Float64(); {
	case x < 0.3:
		b.add(p, b.nounPhrase(being, false, 0), "iobj", "ARG2")
		b.add(p, b.stuff(), "obj", "ARG1")
	case x < 0.6:
		b.add(p, b.nounPhrase(being, false, 0), "iobj", "ARG2")
		b.add(p, b.nounPhrase(thing, false, min(depth, 1)), "obj", "ARG1")
	default:
		if b.add(p, b.commonNoun(thing), "obj", "ARG1"); x < 0.85 {
			b.add(p, b.prepositional("to", pick(b, []sort{being, place}), 0), "obl", "ARG2")
		}
	}
}

func (b *builder) closePredicate(p *predicate) phrase {
	b.frame(p.head, p.verb, p.roles...)
	verbs := join("VP", p.head, p.parts...)
	if p.auxiliaries != nil {
		return join("VP", p.head, append(p.auxiliaries, verbs)...)
	}
	return verbs
}
