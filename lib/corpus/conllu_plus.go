package corpus

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// CoNLL-U Plus names its columns in its first line. They are any of CoNLL-U's, in any order, and a project's own.

const (
	plusMark        = "# global.columns ="
	standardColumns = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
)

// plusColumns returns the names that the first line gives, or nil.
func plusColumns(lines []string) []string {
	if len(lines) == 0 || !strings.HasPrefix(lines[0], plusMark) {
		return nil
	}
	return strings.Fields(strings.TrimPrefix(lines[0], plusMark))
}

// plusSyntax rearranges each row as CoNLL-U, and reads that.
type plusSyntax struct {
	rowSyntax
	names  []string
	fields []int        // the column of each field of CoNLL-U, or -1
	spans  map[Task]int // the columns of span tags
	unread []string
}

func newPlusSyntax(e *exchange, names []string) (*plusSyntax, error) {
	if !slices.Contains(names, "FORM") {
		return nil, errors.New("CoNLL-U Plus must start with a line that names its columns, FORM among them, as in " + plusMark + " ID FORM UPOS")
	}
	p := &plusSyntax{rowSyntax: rowSyntax{e}, names: names, spans: map[Task]int{}}
	standard := strings.Fields(standardColumns)
	for _, name := range standard {
		p.fields = append(p.fields, slices.Index(names, name))
	}
	for i, name := range names {
		layer := plusLayer(name)
		if _, taken := p.spans[layer]; layer != "" && !taken {
			p.spans[layer] = i
		} else if !slices.Contains(standard, name) {
			p.unread = append(p.unread, name)
		}
	}
	return p, nil
}

// plusLayer is the task of a column named such as PROJECT:NE, or "".
func plusLayer(name string) Task {
	switch strings.ToUpper(name[strings.LastIndexByte(name, ':')+1:]) {
	case "NE", "NER":
		return NER
	case "CHUNK":
		return Chunk
	}
	return ""
}

func (p *plusSyntax) suggestedTask() Task {
	for _, task := range []Task{NER, Chunk} {
		if _, found := p.spans[task]; found {
			return task
		}
	}
	return POS
}

func (p *plusSyntax) notes() []string {
	return append(said(noteIf(p.unread != nil, "the columns %s are not read", strings.Join(p.unread, ", "))), p.tally.notes()...)
}

func (p *plusSyntax) parse(r *Record) error {
	standard := *r
	standard.Lines = slices.Clone(r.Lines)
	tags := map[Task][]string{}
	for i, row := range r.rows {
		cells := strings.Split(trim(r.Lines[row]), "\t")
		if len(cells) != len(p.names) {
			return r.errorf(i, "%.60q has %d fields, but the first line names %d, split by tabs", r.Lines[row], len(cells), len(p.names))
		}
		fields := repeated("_", conlluFields)
		fields[fieldID] = strconv.Itoa(i + 1)
		for field, column := range p.fields {
			if column >= 0 {
				fields[field] = cells[column]
			}
		}
		standard.Lines[row] = strings.Join(fields, "\t")
		for layer, column := range p.spans {
			if cells[column] == "*" { // The word is annotated, and has nothing to mark.
				cells[column] = "O"
			}
			if isNumber(fields[fieldID]) {
				tags[layer] = append(tags[layer], cells[column])
			}
		}
	}
	if err := (conlluSyntax{task: p.task, purpose: p.purpose, labels: p.labels}).parse(&standard); err != nil {
		return err
	}
	r.Sentence = standard.Sentence
	r.markup = standard.markup
	for _, layer := range []Task{Chunk, NER} {
		if tags[layer] == nil {
			continue
		}
		err := p.setSpanTags(&r.Sentence, layer, tags[layer])
		if err != nil && p.purpose != asInput && (p.task == layer || p.task == "") {
			return r.errorf(0, "%s: %v", p.names[p.spans[layer]], err)
		}
	}
	return nil
}

// plusHeader names CoNLL-U's columns, and one more for each layer of spans that the sentences have.
func plusHeader(layers []Task) string {
	header := []string{plusMark, standardColumns}
	for _, layer := range layers {
		header = append(header, "TRELLIS:"+strings.ToUpper(string(layer)))
	}
	return strings.Join(header, " ")
}

func plusRows(s Sentence, layers []Task) ([]string, error) {
	bare := s
	bare.Chunks = nil
	bare.Entities = nil
	rows, err := conlluRows(bare, nil)
	if err != nil {
		return nil, err
	}
	for _, layer := range layers {
		tags := repeated(Unannotated, len(rows))
		if s.Has(layer) {
			tags = s.spanTags(layer, IOB2)
		}
		if err := checkFields(tags, ""); err != nil {
			return nil, err
		}
		for i := range rows {
			rows[i] += "\t" + tags[i]
		}
	}
	return rows, nil
}
