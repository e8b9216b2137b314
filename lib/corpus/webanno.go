package corpus

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// WebAnno TSV 3 lists its layers and their features at the top, and then has a token a line, with a column a feature.

const webAnnoMark = "#FORMAT=WebAnno TSV 3"

// The built-in layers that are read.
const (
	dkpro             = "de.tudarmstadt.ukp.dkpro.core.api."
	webAnnoPOS        = dkpro + "lexmorph.type.pos.POS"
	webAnnoEntity     = dkpro + "ner.type.NamedEntity"
	webAnnoChunk      = dkpro + "syntax.type.chunk.Chunk"
	webAnnoDependency = dkpro + "syntax.type.dependency.Dependency"
)

// The columns that come before those of the features.
const (
	webAnnoID = iota
	webAnnoOffsets
	webAnnoWord
	webAnnoFeatures
)

var (
	webAnnoValue   = regexp.MustCompile(`((?:\\.|[^\\|\[])+)(\[\d+\])?`) // of one annotation in a cell, and its number
	webAnnoEscaped = regexp.MustCompile(`\\[\\\[\]|_;*tnr-]`)
)

// webAnnoSyntax knows the column of each feature that is read, or 0 if the file lacks it.
type webAnnoSyntax struct {
	rowSyntax
	width              int
	entity, chunk      int
	fine, coarse       int // POS tags
	relation, governor int
	unread             []string       // layers
	custom             string         // the layer that is read in place of named entities
	before             map[string]int // the places of the last sentence's spans, by their numbers
}

func newWebAnnoSyntax(e *exchange, header []string) *webAnnoSyntax {
	w := &webAnnoSyntax{rowSyntax: rowSyntax{e}, width: webAnnoFeatures}
	customColumn := 0
	for _, line := range header {
		kind, declared, _ := strings.Cut(trim(line), "=")
		if !strings.HasPrefix(kind, "#T_") {
			continue
		}
		layer, list, _ := strings.Cut(declared, "|")
		features := strings.Split(list, "|") // A layer without features has one column too.
		column := func(feature string) int {
			if i := slices.Index(features, feature); i >= 0 {
				return w.width + i
			}
			return 0
		}
		switch layer {
		case webAnnoEntity:
			w.entity = column("value")
		case webAnnoChunk:
			w.chunk = column("chunkValue")
		case webAnnoPOS:
			w.fine = column("PosValue")
			w.coarse = column("coarseValue")
		case webAnnoDependency:
			w.relation = column("DependencyType")
			w.governor = w.width + len(features) - 1
		default:
			name := layer[strings.LastIndexByte(layer, '.')+1:]
			w.unread = append(w.unread, name)
			if kind == "#T_SP" && !strings.HasPrefix(layer, dkpro) && w.custom == "" {
				w.custom = name
				customColumn = cmp.Or(column("value"), column("label"), w.width)
			}
		}
		w.width += len(features)
	}
	if w.entity != 0 {
		w.custom = ""
	}
	w.entity = cmp.Or(w.entity, customColumn)
	w.unread = slices.DeleteFunc(w.unread, func(name string) bool { return name == w.custom })
	return w
}

// suggestedTask is NER for a file without layers, which is how a text with no annotation is exported.
func (w *webAnnoSyntax) suggestedTask() Task {
	switch {
	case w.entity == 0 && w.chunk != 0:
		return Chunk
	case w.entity == 0 && w.fine+w.coarse != 0:
		return POS
	}
	return NER
}

func (w *webAnnoSyntax) notes() []string {
	return append(said(
		noteIf(w.custom != "", "the layer %s is read as entities", w.custom),
		noteIf(len(w.unread) > 0, "the layers %s are not read", strings.Join(w.unread, ", ")),
	), w.tally.notes()...)
}

// A webAnnoRow is a token, or a part of one, with its place in the sentence's text.
type webAnnoRow struct {
	cells []string
	place Span
}

func (w *webAnnoSyntax) parse(r *Record) error {
	p := &passage{}
	var rows, tokens []webAnnoRow
	tokenStart := 0 // of the latest token, in the file's own offsets
	for i, line := range r.wordLines() {
		row := webAnnoRow{cells: strings.Split(line, "\t")}
		if len(row.cells) < w.width {
			return r.errorf(i, "%.60q has %d columns, but the layers at the top of the file need %d", line, len(row.cells), w.width)
		}
		var start, end int
		if _, err := fmt.Sscanf(row.cells[webAnnoOffsets], "%d-%d", &start, &end); err != nil {
			return r.errorf(i, "%q is not a pair of offsets, such as 0-4", row.cells[webAnnoOffsets])
		}
		if strings.Contains(row.cells[webAnnoID], ".") && tokens != nil {
			token := tokens[len(tokens)-1].place
			text := p.text[token.Start:token.End]
			row.place.Start = token.Start + min(max(codePoints(text, start-tokenStart), 0), len(text))
			row.place.End = max(token.Start+min(codePoints(text, end-tokenStart), len(text)), row.place.Start)
		} else {
			word := []rune(cmp.Or(strings.Join(strings.Fields(webAnnoUnescape(row.cells[webAnnoWord])), " "), "_"))
			row.place = Span{Start: len(p.text), End: len(p.text) + len(word)}
			p.text = append(append(p.text, word...), ' ')
			p.tokens = append(p.tokens, row.place)
			tokens = append(tokens, row)
			tokenStart = start
		}
		rows = append(rows, row)
	}
	layer := NER
	column := w.entity
	if cmp.Or(w.task, w.suggestedTask()) == Chunk {
		layer = Chunk
		column = cmp.Or(w.chunk, w.entity)
	}
	p.spans = w.spans(rows, column)
	s := &r.Sentence
	*s = p.sentences(layer, &w.tally)[0]
	if column == 0 && cmp.Or(w.task, w.suggestedTask()) != NER {
		s.Entities = nil
		s.Chunks = nil
	}
	if len(s.Words) != len(tokens) { // A word was split between spans, so the other layers no longer fit.
		return nil
	}
	s.POS = webAnnoTags(tokens, w.coarse)
	s.XPOS = webAnnoTags(tokens, w.fine)
	if s.POS == nil {
		s.POS = s.XPOS
		s.XPOS = nil
	}
	return w.parseArcs(r, tokens)
}

// spans joins the rows of a column that share a number.
func (w *webAnnoSyntax) spans(rows []webAnnoRow, column int) []Span {
	if column == 0 {
		return nil
	}
	var spans []Span
	places := map[string]int{}
	for _, row := range rows {
		for _, value := range webAnnoValue.FindAllStringSubmatch(row.cells[column], -1) {
			label := value[1]
			number := value[2]
			if i, open := places[number]; open && number != "" {
				spans[i].End = max(spans[i].End, row.place.End)
				continue
			}
			if label == "_" {
				continue
			}
			if label == "*" {
				label = cmp.Or(w.custom, "NamedEntity")
				w.add("spans without a value, which are labelled "+label, 1)
			}
			if _, begun := w.before[number]; begun && number != "" {
				w.add("spans that go on from the sentence before, and are cut there", 1)
			}
			places[number] = len(spans)
			spans = append(spans, Span{Start: row.place.Start, End: row.place.End, Label: webAnnoUnescape(label)})
		}
	}
	w.before = places
	return spans
}

// webAnnoTags returns each token's first value in a column, or nil if none has one.
func webAnnoTags(tokens []webAnnoRow, column int) []string {
	if column == 0 {
		return nil
	}
	tags := slices.Repeat([]string{Unannotated}, len(tokens))
	for i, token := range tokens {
		if value := webAnnoValue.FindStringSubmatch(token.cells[column]); value != nil && value[1] != "*" {
			tags[i] = webAnnoUnescape(value[1])
		}
	}
	return filled(tags)
}

// parseArcs reads each word's first governor. The root is its own.
func (w *webAnnoSyntax) parseArcs(r *Record, tokens []webAnnoRow) error {
	governors := webAnnoTags(tokens, w.governor)
	if governors == nil {
		return nil
	}
	numbers := map[string]int{}
	for i, token := range tokens {
		numbers[token.cells[webAnnoID]] = i + 1
	}
	heads := make([]string, len(tokens))
	for i, governor := range governors {
		head, known := numbers[governor]
		if !known {
			w.add("sentences whose arcs are not read, because a word has no head in its sentence", 1)
			return nil
		}
		if head == i+1 {
			head = 0
		}
		heads[i] = strconv.Itoa(head)
	}
	relations := webAnnoTags(tokens, w.relation)
	if relations == nil {
		relations = slices.Repeat([]string{Unannotated}, len(tokens))
	}
	return w.setHeads(r, heads, relations)
}

func webAnnoUnescape(text string) string {
	return webAnnoEscaped.ReplaceAllStringFunc(text, func(escape string) string {
		if strings.ContainsAny(escape, "tnr") {
			return " "
		}
		return escape[1:]
	})
}
