package toy

import "strings"

var universal = map[string]string{
	"DT": "DET", "JJ": "ADJ", "NN": "NOUN", "NNS": "NOUN", "NNP": "PROPN", "PRP": "PRON", "PRP$": "PRON", "WP": "PRON", "WDT": "PRON",
	"CD": "NUM", "IN": "ADP", "RP": "ADP", "TO": "PART", "POS": "PART", "MD": "AUX", "RB": "ADV", "CC": "CCONJ", ",": "PUNCT", ".": "PUNCT",
	"VB": "VERB", "VBP": "VERB", "VBZ": "VERB", "VBD": "VERB", "VBN": "VERB",
}

// Many of the nouns are also verbs, and many of the names are both people and places.
var (
	beings = strings.Fields(`man dog woman sailor child cook horse student duck farmer guard teacher cat judge nurse pilot
		bear doctor coach owl poet clerk baker fox miner tailor`)
	things = strings.Fields(`boat book report letter ship train house plan watch ticket picture paint map light story box
		song note film cart garden present answer basket bridge drum ladder engine`)
	tools      = strings.Fields("telescope pen hammer brush rope knife camera lamp spoon")
	places     = strings.Fields("park river barn road market hill station harbour field school forest bank")
	stuffs     = strings.Fields("food water bread tea paper money milk wood")
	adjectives = strings.Fields("old young small long good red poor light quiet new rich heavy green brave clean fast strange bright")
	groups     = strings.Fields("old young poor rich brave") // as in "the old"
	numbers    = strings.Fields("two three 12 four 40 ten 7 250 1,000")
	manners    = strings.Fields("quickly slowly quietly well fast badly gladly hard")
	times      = strings.Fields("today often yesterday soon again early")
	modals     = strings.Fields("will can may must should")
	particles  = strings.Fields("up down over off")

	givenNames = strings.Fields("Mira John Ada Omar Mary Chen Priya Tom Ines Kofi Lena Yuki Rose Bill Mark")
	surnames   = strings.Fields("Smith Okafor Novak Baker Tanaka Silva Cook Brown Young Hill")
	towns      = []string{"London", "Lagos", "New York", "Oslo", "Mars", "Peru", "Cape Town", "Kyoto", "San Marino", "Lake Chad", "Nepal"}
	eitherName = strings.Fields("Jordan Paris Florence Washington Victoria Sydney Austin Georgia")
	firms      = strings.Fields("Acme Orion Zenith Vega Nimbus")
	firmKinds  = strings.Fields("Corp. Bank University Press Airways")

	onsets = strings.Fields("b t m k s d l p r n gl fr v z sn")
	rhymes = strings.Fields("ar en ol im us ak or il un eb")
)

// A verb is its base form, past tense and past participle.
type verb struct{ base, past, participle string }

// verbs reads forms such as "walk", "plan/planned" and "see/saw/seen".
func verbs(list string) []verb {
	var all []verb
	for entry := range strings.FieldsSeq(list) {
		forms := strings.Split(entry, "/")
		if len(forms) == 1 {
			forms = append(forms, strings.TrimSuffix(entry, "e")+"ed")
		}
		all = append(all, verb{forms[0], forms[1], forms[len(forms)-1]})
	}
	return all
}

var (
	transitives = verbs(`see/saw/seen watch like find/found man/manned paint book write/wrote/written guard train ship/shipped
		cook race plan/planned visit light/lit clean answer judge film follow coach nurse map/mapped present note house`)
	intransitives = verbs("sleep/slept walk fall/fell/fallen sing/sang/sung duck race wait run/ran/run cook laugh sail report")
	givers        = verbs("give/gave/given send/sent show/showed/shown sell/sold offer bring/brought")
	sayers        = verbs("say/said report know/knew/known think/thought note")
	wanters       = verbs("want plan/planned hope like")
	phrasals      = verbs("look run/ran/run turn roll") // "run up the road" has two readings
	gardenVerbs   = verbs("man/manned guard train book ship/shipped cook")
)

// withS adds the ending of a plural noun or a singular verb.
func withS(word string) string {
	switch {
	case strings.HasSuffix(word, "ch"), strings.HasSuffix(word, "sh"), strings.HasSuffix(word, "x"), strings.HasSuffix(word, "s"):
		return word + "es"
	case strings.HasSuffix(word, "ry"):
		return strings.TrimSuffix(word, "y") + "ies"
	}
	return word + "s"
}

func pluralOf(noun string) string {
	if plural, ok := map[string]string{"man": "men", "woman": "women", "child": "children", "knife": "knives"}[noun]; ok {
		return plural
	}
	return withS(noun)
}

// coin makes up a word, most likely one that is seen only once. Its ending hints at its class, or is empty.
func (b *builder) coin(endings ...string) string {
	syllable := func() string { return onsets[b.rng.IntN(len(onsets))] + rhymes[b.rng.IntN(len(rhymes))] }
	return syllable() + syllable() + pick(b, endings)
}

// rarely picks from a list, but now and then coins a word.
func (b *builder) rarely(words []string, endings ...string) string {
	if b.chance(0.07) {
		return b.coin(endings...)
	}
	return pick(b, words)
}
