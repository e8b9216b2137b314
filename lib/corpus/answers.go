package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// answers is the format of what predict writes with --k or --json. It is read only to be scored, by its best answer.
const answers Format = "answers"

const predicateLine = "# predicate "

// How such output starts.
var (
	rankedTags  = regexp.MustCompile(`\A(?:# predicate .*\n)?# probability(?:\t|\n)`)
	rankedTrees = regexp.MustCompile(`\A\d[\d.e+-]*\t\(TOP `)
	analyses    = regexp.MustCompile(`\A\[\n\{"words":`)
)

var rankedArc = regexp.MustCompile(`^\d+:`)

// recogniseAnswers sets the syntax if the file just opened is the output of predict --k or --json.
func (r *Reader) recogniseAnswers() bool {
	start := strings.Join(r.src.sample(0, 2), "\n")
	switch {
	case rankedTrees.MatchString(start):
		r.src.rewrite(bestTrees())
		r.format, r.task, r.syntax = Brackets, Constituency, &bracketSyntax{purpose: r.purpose}
	case rankedTags.MatchString(start), analyses.MatchString(start):
		r.format, r.task, r.syntax = answers, "", answerSyntax{json: start[0] == '['}
	default:
		return false
	}
	r.preamble = 0
	r.note("the best answer for each sentence is scored")
	return true
}

// bestTrees rewrites lines so that only the first tree after each blank line is left, without its probability.
func bestTrees() func(string) string {
	first := true
	return func(line string) string {
		_, tree, _ := strings.Cut(line, "\t")
		if !first {
			tree = ""
		}
		first = trim(line) == ""
		return tree
	}
}

// answerSyntax reads each sentence's best tags into POS, whatever their kind. Once the whole
// file is there to tell the kind, interpretAnswers moves them to their layer.
type answerSyntax struct{ json bool }

func (a answerSyntax) kind(line, _ string) lineKind {
	switch line = trim(line); {
	case line == "", a.json && (line == "[" || line == "]"):
		return gapLine
	case a.json:
		return sentenceLine
	}
	return wordLine
}

func (a answerSyntax) parse(r *Record) error {
	if a.json {
		return parseAnalysis(r)
	}
	rows := r.wordLines()
	predicate, isFrame := strings.CutPrefix(rows[0], predicateLine)
	header := 0
	if isFrame {
		header = 1
	}
	if len(rows) < header+2 || !strings.HasPrefix(rows[header], "# probability") {
		return r.errorf(0, "a sentence of predict --k starts with \"# probability\", and then has its words")
	}
	s := &r.Sentence
	width := strings.Count(rows[header], "\t") + 1
	for i := header + 1; i < len(rows); i++ {
		fields := strings.Split(rows[i], "\t")
		if len(fields) != width {
			return r.errorf(i, "%.60q has %d answers, but the sentence has %d probabilities", rows[i], len(fields)-1, width-1)
		}
		s.Words = append(s.Words, fields[0])
		if width > 1 {
			s.POS = append(s.POS, fields[1])
		}
	}
	if !isFrame {
		return nil
	}
	frame := Frame{Predicate: slices.Index(s.Words, predicate)}
	for i, tag := range slices.Backward(s.POS) {
		if _, label := splitTag(tag); label == "V" && s.Words[i] == predicate {
			frame.Predicate = i
		}
	}
	if frame.Predicate < 0 {
		return r.errorf(0, "the predicate %q is not one of the words", predicate)
	}
	frame.Arguments, _ = Spans(s.POS)
	s.Frames = []Frame{frame}
	s.POS = nil
	return nil
}

// parseAnalysis reads one line of predict --json.
func parseAnalysis(r *Record) error {
	var analysis struct {
		Words, Tags, Relations []string
		Heads                  []int
		Tree                   *Tree
		Frames                 []struct {
			Predicate int
			Tags      []string
		}
	}
	line := strings.TrimSuffix(trim(r.Lines[r.rows[0]]), ",")
	if err := json.Unmarshal([]byte(line), &analysis); err != nil {
		return r.errorf(0, "this is not one analysis of predict --json: %v", err)
	}
	s := Sentence{Words: analysis.Words, POS: analysis.Tags, Heads: analysis.Heads, Relations: analysis.Relations, Tree: analysis.Tree}
	for _, frame := range analysis.Frames {
		arguments, _ := Spans(frame.Tags)
		s.Frames = append(s.Frames, Frame{Predicate: frame.Predicate, Arguments: arguments})
	}
	for _, task := range tasks {
		if task != Segment && !s.Has(task) {
			continue
		}
		if err := s.checkLayer(task); err != nil {
			return r.errorf(0, "%v", err)
		}
	}
	r.Sentence = s
	return nil
}

func (answerSyntax) fill(*Record, Task, Sentence) ([]string, error) {
	return nil, errors.ErrUnsupported
}

func (answerSyntax) notes() []string { return nil }

// interpretAnswers finds the task that the answers are for, and moves their tags to its layer.
func (s *side) interpretAnswers(gold *side, given Task) error {
	var tags []string
	for _, sentence := range s.Sentences {
		tags = append(tags, sentence.POS...)
	}
	marked := slices.DeleteFunc(slices.Clone(tags), isOutside)
	switch {
	case s.has(Constituency):
		s.Task = Constituency
	case s.has(Dependency):
		s.Task = Dependency
	case s.has(SRL) || tags == nil:
		s.Task = SRL
		s.joinFrames(gold.Sentences)
	case count(tags, rankedArc.MatchString) == len(tags):
		s.Task = Dependency
	case given == POS || count(tags, isSpanTag) < len(tags):
		s.Task = POS
	case count(tags, isLetterTag) == len(tags) && !isSpanTask(cmp.Or(given, gold.Task)):
		s.Task = Segment
	case isSpanTask(given):
		s.Task = given
	case most(marked, hasChunkLabel) && gold.has(Chunk) || !gold.has(NER):
		s.Task = Chunk
	default:
		s.Task = NER
	}
	for i := range s.Sentences {
		if err := s.Sentences[i].moveTags(s.Task); err != nil {
			return fmt.Errorf("%s: %w", s.Sentences[i].Origin, err)
		}
	}
	return nil
}

// moveTags turns the tags in POS into the task's layer.
func (s *Sentence) moveTags(task Task) error {
	tags := s.POS
	if task == POS || tags == nil {
		return nil
	}
	s.POS = nil
	switch task {
	case Chunk, NER:
		s.setSpans(task, tags)
	case Segment:
		spans, _ := Spans(tags)
		s.Words = joinCharacters(s.Words, spans)
	case Dependency:
		for _, tag := range tags {
			number, relation, _ := strings.Cut(tag, ":")
			head, err := strconv.Atoi(number)
			if err != nil || head > len(tags) {
				return fmt.Errorf("the head in %q is not one of the %d words", tag, len(tags))
			}
			s.Heads = append(s.Heads, head)
			s.Relations = append(s.Relations, relation)
		}
	}
	return nil
}

// joinFrames makes one sentence of those that --k gives for each of the gold's predicates.
func (s *side) joinFrames(gold []Sentence) {
	var joined []Sentence
	for _, next := range s.Sentences {
		if next.Frames == nil {
			next.Frames = []Frame{}
		}
		last := len(joined) - 1
		wanting := last >= 0 && last < len(gold) && len(joined[last].Frames) < len(gold[last].Frames)
		if wanting && slices.Equal(joined[last].Words, next.Words) {
			joined[last].Frames = append(joined[last].Frames, next.Frames...)
		} else {
			joined = append(joined, next)
		}
	}
	s.Sentences = joined
	s.markup = s.markup[:len(joined)]
}
