package toy

import "strings"

// A sort is what a noun phrase is to name.
type sort int

const (
	being sort = iota
	thing
	tool
	place
)

// nounPhrase may hang a phrase or clause on a base noun phrase. depth limits the nesting.
func (b *builder) nounPhrase(kind sort, subject bool, depth int) phrase {
	switch {
	case kind == being && b.chance(0.18):
		return b.pronoun(subject)
	case kind == being && b.chance(0.36), kind == place && b.chance(0.5):
		return b.name(kind)
	}
	base := b.commonNoun(kind)
	switch {
	case depth == 0:
	case b.chance(0.07):
		of := b.prepositional("of", pick(b, []sort{place, being}), depth-1)
		return join("NP", base, base, b.attach(of, base, "nmod"))
	case b.chance(0.06):
		and := b.word("and", "CC")
		other := b.attach(b.commonNoun(kind), base, "conj")
		both := join("NP", base, base, b.attach(and, other, "cc"), other)
		both.plural = true
		return both
	case subject && b.chance(0.1):
		return join("NP", base, base, b.attach(b.relativeClause(base), base, "acl:relcl"))
	case subject && b.chance(0.04):
		return join("NP", base, base, b.attach(b.reducedRelative(base), base, "acl"))
	}
	return base
}

func (b *builder) pronoun(subject bool) phrase {
	forms := []string{"her", "him", "them", "us"}
	if subject {
		forms = []string{"she", "he", "they", "we"}
	}
	word := b.word(pick(b, forms), "PRP")
	text := strings.ToLower(b.Words[word.head])
	word.plural = text == "they" || text == "we"
	return b.chunk("NP", join("NP", word, word))
}

// name writes a named entity. A being may be a person, a firm, or a place that stands for its people.
func (b *builder) name(kind sort) phrase {
	var label, text string
	switch x := b.rng.Float64(); {
	case kind == place && x < 0.85, kind == being && x < 0.12:
		if label, text = "LOC", b.rarely(towns, "ia", "ton", ""); b.chance(0.3) {
			text = pick(b, eitherName)
		}
	case kind == place, x < 0.3:
		label, text = "ORG", b.rarely(firms, "ex", "")
		if b.chance(0.35) {
			text = pick(b, [][]string{towns, surnames, eitherName}[b.rng.IntN(3)]) + " " + pick(b, firmKinds)
		} else if b.chance(0.6) {
			text += " " + pick(b, firmKinds)
		}
	default:
		if label, text = "PER", b.rarely(givenNames, "a", ""); b.chance(0.2) {
			text = pick(b, eitherName)
		}
		if b.chance(0.4) {
			text += " " + b.rarely(surnames, "son", "")
		}
	}
	var words []phrase
	for word := range strings.FieldsSeq(text) {
		words = append(words, b.word(capitalised(word), "NNP"))
	}
	head, relation := words[len(words)-1], "compound"
	if label == "PER" {
		head, relation = words[0], "flat"
	}
	for _, word := range words {
		if word.head != head.head {
			b.attach(word, head, relation)
		}
	}
	whole := b.chunk("NP", join("NP", head, words...))
	b.Entities = append(b.Entities, whole.span(label))
	return whole
}

// commonNoun writes a base noun phrase: a determiner or number, adjectives, perhaps a noun as modifier, and the noun.
func (b *builder) commonNoun(kind sort) phrase {
	nouns := [...][]string{being: beings, thing: things, tool: tools, place: places}[kind]
	plural := kind != place && b.chance(0.35)
	var parts []phrase
	var relations []string
	add := func(text, tag, relation string) {
		parts, relations = append(parts, b.word(text, tag)), append(relations, relation)
	}
	switch x := b.rng.Float64(); {
	case x < 0.58:
		add("the", "DT", "det")
	case x < 0.68:
		add(pick(b, []string{"her", "his", "their"}), "PRP$", "nmod:poss")
	case !plural:
		add(pick(b, []string{"a", "a", "that", "every"}), "DT", "det")
	case x < 0.8:
		add(pick(b, numbers), "CD", "nummod")
	}
	if b.chance(0.35) {
		add(b.rarely(adjectives, "ish", "ous", ""), "JJ", "amod")
	}
	noun := b.rarely(nouns, "er", "ment", "")
	if kind == thing && !plural && b.chance(0.12) {
		add(pick(b, beings), "NN", "compound") // "the dog food"
		noun = pick(b, stuffs)
	} else if kind != place && b.chance(0.08) {
		add(pick(b, things), "NN", "compound") // "the train guards"
	}
	if n := len(b.Words); len(parts) > 0 && strings.EqualFold(b.Words[parts[0].head], "a") {
		if next := append(b.Words[:n:n], noun)[parts[0].head+1]; strings.ContainsAny(next[:1], "aeiou") {
			b.Words[parts[0].head] += "n"
			parts[0].tree.Word += "n"
		}
	}
	tag := "NN"
	if plural {
		noun, tag = pluralOf(noun), "NNS"
	}
	head := b.word(noun, tag)
	head.plural = plural
	for i, part := range parts {
		b.attach(part, head, relations[i])
	}
	if parts = append(parts, head); plural && b.chance(0.1) {
		// "old men and women" as one chunk, which looks just like two.
		and, other := b.word("and", "CC"), b.word(pluralOf(pick(b, nouns)), "NNS")
		parts = append(parts, b.attach(and, other, "cc"), b.attach(other, head, "conj"))
	}
	return b.chunk("NP", join("NP", head, parts...))
}

// group writes "the old", whose adjective is the head.
func (b *builder) group() phrase {
	the, adjective := b.word("the", "DT"), b.word(pick(b, groups), "JJ")
	adjective.plural = true
	return b.chunk("NP", join("NP", adjective, b.attach(the, adjective, "det"), adjective))
}

// stuff writes a bare mass noun.
func (b *builder) stuff() phrase {
	noun := b.word(pick(b, stuffs), "NN")
	return b.chunk("NP", join("NP", noun, noun))
}

// prepositional is headed by its noun, as in Universal Dependencies.
func (b *builder) prepositional(preposition string, kind sort, depth int) phrase {
	word := b.chunk("PP", b.word(preposition, "IN"))
	object := b.nounPhrase(kind, false, depth)
	return join("PP", object, b.attach(word, object, "case"), object)
}
