package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
)

// conditions are the settings that are no part of what a preset stands for: its budget, what it is given, and its decoder.
var conditions = slices.Concat([]string{"steps", "epochs", "batch", "vectors", "vector-length", "tags", "scheme"}, decoders)

// decoders are the settings by which a model under the local loss may decode otherwise than one under the global loss.
var decoders = []string{"constrained", "best-tree", "min-risk"}

// sizes are conditions too, between two encoders of one kind.
var sizes = []string{"hidden", "layers"}

// choices are the values of all the settings that a cell's model reads, by their keys, with its preset.
type choices map[string]string

func (t Table) choices(r, c int, profile model.Profile) (choices, error) {
	cell := t.Rows[r].Cells[c]
	p, err := preset.Find(cell.Preset)
	if err != nil {
		return nil, err
	}
	training, decoding := cell.phases()
	recipe, _ := p.Recipe(profile, 1, training...) // It keeps its error.
	recipe = recipe.Using(slices.DeleteFunc(decoding, isMeasurement)...)
	own := choices{"preset": cell.Preset, "vectors": "none", "tags": "none"}
	for _, setting := range recipe.Settings() {
		own[setting.Key] = strings.ToLower(setting.Value)
	}
	if cell.Apart == GoldTags {
		own["tags"] = "gold"
	}
	if own["loss"] == "sll" { // It has no need of these settings.
		own["constrained"] = "true"
		own["best-tree"] = "true"
	}
	if own["min-risk"] == "true" {
		delete(own, "best-tree")
	}
	if own["epochs"] == "0" {
		delete(own, "epochs")
	} else {
		delete(own, "steps")
	}
	if t.Columns[c].Task == corpus.POS { // Its tags have no scheme to break.
		delete(own, "constrained")
		delete(own, "scheme")
	}
	return own, recipe.Err()
}

// differences lists the keys to which both cells give a value, and not the same. Between two presets, or two heads of one,
// they are "preset" and the conditions.
func differences(a, b choices) (keys []string) {
	compared := slices.Sorted(maps.Keys(a))
	if a["preset"] != b["preset"] || a["head"] != b["head"] {
		keys = []string{"preset"}
		compared = conditions
		if a["encoder"] == b["encoder"] {
			compared = slices.Concat(conditions, sizes)
		}
	}
	for _, key := range compared {
		if a[key] != "" && b[key] != "" && a[key] != b[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

// beyond is those of the keys that are not in a list, which spaces separate.
func beyond(keys []string, list string) []string {
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(strings.Fields(list), key) })
}

// confounds gives the differences between a claim's two cells, besides those that it is about: their keys, and each in words.
func (t Table) confounds(claim Claim, profile model.Profile) (keys, described []string, err error) {
	better, worse, c, found := t.locate(claim)
	if !found || claim.About == "" {
		return nil, nil, nil
	}
	a, errA := t.choices(better, c, profile)
	b, errB := t.choices(worse, c, profile)
	keys = beyond(differences(a, b), claim.About)
	for _, key := range keys {
		described = append(described, fmt.Sprintf("%s=%s against %s", key, a[key], b[key]))
	}
	return keys, described, cmp.Or(errA, errB)
}

// ranked lists the rows that have runs of ours in a column, and are not set apart.
func (t Table) ranked(c int) (rows []int) {
	for r, row := range t.Rows {
		if row.Cells[c].Preset != "" && row.Cells[c].Apart == "" {
			rows = append(rows, r)
		}
	}
	return rows
}

// shared gives the values that the ranked cells of a column have for the table's Shares.
func (t Table) shared(c int) (settings []result.Setting, err error) {
	rows := t.ranked(c)
	if t.Shares == "" || rows == nil {
		return nil, nil
	}
	own, err := t.choices(rows[0], c, model.Standard)
	for key := range strings.FieldsSeq(t.Shares) {
		if own[key] != "" {
			settings = append(settings, result.Setting{Key: key, Value: own[key]})
		}
	}
	return settings, err
}

// Check finds where a table departs from its design, at the standard profile.
//
//   - Unless one is set apart, two cells of a column agree in Shares, differ only in Varies, and both or neither read gold tags.
//   - A claim says what it is about, and its cells differ in that.
//   - If a claim has a cell that is set apart for its budget, or compares losses under different decoders, then another
//     claim compares the same presets fairly.
func (t Table) Check() error {
	var faults []error
	for c := range t.Columns {
		faults = append(faults, t.checkColumn(c))
	}
	for _, claim := range t.Claims {
		if err := t.checkClaim(claim); err != nil {
			faults = append(faults, fmt.Errorf("%s, %s: the claim %q %w", t.Name, claim.Column, claim.Text, err))
		}
	}
	return errors.Join(faults...)
}

func (t Table) checkColumn(c int) error {
	rows := t.ranked(c)
	all := make([]choices, len(rows))
	for i, r := range rows {
		own, err := t.choices(r, c, model.Standard)
		if err != nil {
			return fmt.Errorf("%s, %s: %w", t.Name, t.Rows[r].Name, err)
		}
		all[i] = own
		for j, other := range all[:i] {
			keys := beyond(differences(own, other), t.Varies)
			for key := range strings.FieldsSeq(t.Shares) {
				if own[key] != other[key] {
					keys = append(keys, key)
				}
			}
			if (own["tags"] == "gold") != (other["tags"] == "gold") {
				keys = append(keys, "tags")
			}
			if len(keys) > 0 {
				return fmt.Errorf("%s, %s: the rows %s and %s differ in %s: make them equal, set one apart, or declare it",
					t.Name, t.Columns[c].Name, t.Rows[rows[j]].Name, t.Rows[r].Name, strings.Join(slices.Compact(keys), ", "))
			}
		}
	}
	return nil
}

func (t Table) checkClaim(claim Claim) error {
	better, worse, c, found := t.locate(claim)
	if !found {
		return errors.New("has no cells")
	}
	a, errA := t.choices(better, c, model.Standard)
	b, errB := t.choices(worse, c, model.Standard)
	if err := cmp.Or(errA, errB); err != nil {
		return fmt.Errorf("has a bad cell: %w", err)
	}
	credited := func(key string) bool { return slices.Contains(strings.Fields(claim.About), key) }
	if !slices.ContainsFunc(differences(a, b), credited) {
		return errors.New("is about no setting in which its rows differ")
	}
	fairly := func(other Claim) bool {
		b, w, _, found := t.locate(other)
		return found && other.Column == claim.Column && other.About == claim.About && t.isFair(other) &&
			t.Rows[b].Cells[c].Preset == t.Rows[better].Cells[c].Preset && t.Rows[w].Cells[c].Preset == t.Rows[worse].Cells[c].Preset
	}
	if !slices.ContainsFunc(t.Claims, fairly) {
		return errors.New("has unequal budgets or decoders, and no claim compares its presets fairly")
	}
	return nil
}

func (t Table) isFair(claim Claim) bool {
	better, worse, c, _ := t.locate(claim)
	for _, r := range []int{better, worse} {
		if apart := t.Rows[r].Cells[c].Apart; apart != "" && apart != GoldTags {
			return false
		}
	}
	keys, _, _ := t.confounds(claim, model.Standard) // checkClaim reports a bad cell.
	decodesOtherwise := slices.ContainsFunc(keys, func(key string) bool { return key == "decoder" || slices.Contains(decoders, key) })
	return !decodesOtherwise || !slices.Contains(strings.Fields(claim.About), "loss")
}
