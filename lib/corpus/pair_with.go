package corpus

// ReadPairWith is [ReadPair] for predictions that are in no file: predict makes them from the gold sentences.
// The options must name the task.
func ReadPairWith(gold string, options Options, predict func([]Sentence) ([]Sentence, error)) (*Pair, error) {
	labels := newLabelBook()
	file, err := readSide(gold, options, asGold, labels)
	if err != nil {
		return nil, err
	}
	if err := file.settle(options.Task); err != nil {
		return nil, err
	}
	if err := file.check(options); err != nil {
		return nil, err
	}
	p := &Pair{Task: options.Task, Gold: file.Sentences, GoldMarkup: file.markup, Notes: append(file.Notes, said(labels.note())...)}
	if p.Predicted, err = predict(p.Gold); err != nil {
		return nil, err
	}
	for _, markup := range file.markup {
		markup.Outer = "" // Predicted trees are under TOP. The rest stays, as it does in the file that predict writes.
		p.PredictedMarkup = append(p.PredictedMarkup, markup)
	}
	if isSpanTask(p.Task) {
		p.setTags(file.tags[p.Task], make([][]string, len(p.Gold)))
	}
	return p, nil
}
