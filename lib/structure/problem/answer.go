package problem

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/trellis/trellis/lib/structure"
)

// Answer is what exact inference says about a problem.
type Answer struct {
	LogZ    float64 `json:"log_z"`
	Entropy float64 `json:"entropy"` // in nats
	// Count is the number of legal structures, or 0 from 2^53 up, where it would be rounded.
	Count     int64     `json:"count,omitempty"`
	Best      []Ranked  `json:"best"`
	Marginals Marginals `json:"marginals"`
}

// Ranked is one of the best structures: a list of tags, of heads, or of [start, end, label].
type Ranked struct {
	Score     float64 `json:"score"`
	Structure Array   `json:"structure"`
}

// Marginals holds the expected counts that a structure reports. The others are nil.
type Marginals struct {
	Emissions   *Array `json:"emissions,omitempty"`
	Transitions *Array `json:"transitions,omitempty"`
	Segments    *Array `json:"segments,omitempty"`
	Arcs        *Array `json:"arcs,omitempty"`
	Spans       *Array `json:"spans,omitempty"`
}

// Solve answers the problem, with its k best structures. It refuses at once what would take over a minute or so.
func (p *Problem) Solve(k int) (*Answer, error) {
	if err := p.work.check(k); err != nil {
		return nil, err
	}
	best, err := structure.KBest(p.Space, p.Scores, k)
	if err != nil {
		return nil, err
	}
	marginals := make([]float64, len(p.Scores))
	logZ, err := p.Space.Marginals(p.Scores, marginals)
	if err != nil {
		return nil, err
	}
	entropy, err := structure.Entropy(p.Space, p.Scores)
	if err != nil {
		return nil, err
	}
	count, err := structure.Count(p.Space, p.Scores)
	if err != nil {
		return nil, err
	}
	answer := &Answer{LogZ: tidy(logZ), Entropy: tidy(entropy), Marginals: p.arrange(marginals)}
	if count < 1<<53 {
		answer.Count = int64(count)
	}
	for _, solution := range best {
		answer.Best = append(answer.Best, Ranked{tidy(solution.Score), p.describe(solution.Parts)})
	}
	return answer, nil
}

// Write prints the answer as indented JSON, with each row of numbers on one line.
func (a *Answer) Write(w io.Writer) error {
	text, err := json.MarshalIndent(a, "", "  ")
	if err != nil {
		return err
	}
	var out bytes.Buffer
	for {
		row, rest, found := bytes.Cut(text, []byte("]"))
		if open := bytes.LastIndexByte(row, '['); found && open >= 0 {
			out.Write(row[:open+1])
			row = bytes.Join(bytes.Fields(row[open+1:]), []byte(" "))
		}
		out.Write(row)
		if text = rest; !found {
			break
		}
		out.WriteByte(']')
	}
	out.WriteByte('\n')
	_, err = out.WriteTo(w)
	return err
}
