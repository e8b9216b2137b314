package model

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
)

// A Group says how the weights of a part learn, with those of all the parts that it holds.
// Where groups overlap, that of the inner part has the last word.
type Group struct {
	Part   string   // its key, name or path, as in "encoder", "words" or "head.scorer"
	Rate   float64  // its own peak learning rate; 0 for the recipe's
	Decay  *float64 // its own weight decay; nil for the recipe's
	Freeze bool     // its weights stay as they start
}

// names reports whether the group is of that node's part.
func (g Group) names(n *node) bool {
	names := strings.Split(g.Part, ".")
	return !n.isSetting() && !n.isEmpty() && n.isCalled(names[len(names)-1]) && n.parent.isUnder(names[:len(names)-1])
}

func (n *node) hasPart(path string) bool {
	return path != "" && slices.ContainsFunc(slices.Collect(n.all()), Group{Part: path}.names)
}

func (n *node) checkGroups() error {
	recipe := n.recipe()
	for _, g := range recipe.Groups {
		switch {
		case !n.hasPart(g.Part):
			return fmt.Errorf("a group of weights names the part %q, which the recipe lacks", g.Part)
		case g.Rate < 0 || g.Decay != nil && *g.Decay < 0:
			return fmt.Errorf("the group %s has a negative rate or decay", g.Part)
		case g.Rate > 0 && recipe.Rate == 0:
			return fmt.Errorf("the group %s has a rate, so the recipe's may not be 0: freeze the other parts", g.Part)
		}
	}
	return nil
}

func splitGroupKey(key string) (part, setting string) {
	last := strings.LastIndex(key, ".")
	return key[:max(last, 0)], key[last+1:]
}

func (n *node) isGroupKey(key string) bool {
	part, setting := splitGroupKey(key)
	return slices.Contains([]string{"rate", "decay", "freeze"}, setting) && n.hasPart(part)
}

// setGroup carries out a setting such as encoder.rate=0.001, and passes over any other.
func (n *node) setGroup(s result.Setting) (err error) {
	if !n.isGroupKey(s.Key) {
		return nil
	}
	part, setting := splitGroupKey(s.Key)
	groups := slices.Clone(n.recipe().Groups)
	i := slices.IndexFunc(groups, func(g Group) bool { return g.Part == part })
	if i < 0 {
		i = len(groups)
		groups = append(groups, Group{Part: part})
	}
	number, err := strconv.ParseFloat(s.Value, 64)
	finite := err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	switch {
	case setting == "freeze":
		if groups[i].Freeze, err = strconv.ParseBool(s.Value); err != nil {
			return fmt.Errorf("setting %s: expected true or false", s)
		}
	case !finite:
		return fmt.Errorf("setting %s: expected a number", s)
	case setting == "decay":
		groups[i].Decay = &number
	case number == 0:
		return fmt.Errorf("setting %s: use %s.freeze=true", s, part)
	default:
		groups[i].Rate = number
	}
	n.value.FieldByName("Groups").Set(reflect.ValueOf(groups))
	return nil
}

// checkGroupRead refuses a setting of a group that changes nothing, because all its weights are frozen.
func (n *node) checkGroupRead(s result.Setting) error {
	part, setting := splitGroupKey(s.Key)
	if freezes, _ := strconv.ParseBool(s.Value); setting == "freeze" && freezes {
		return nil
	}
	recipe := n.recipe()
	for named := range n.all() {
		if !(Group{Part: part}).names(named) {
			continue
		}
		for inner := range named.all() {
			if !recipe.groupOf(inner).Frozen {
				return nil
			}
		}
	}
	return fmt.Errorf("this model does not read the setting %s: %s is frozen. Inside a frozen part, one with a rate of its own learns", s.Key, part)
}

// settings writes the group as Set takes it.
func (g Group) settings() (all []result.Setting) {
	if g.Rate != 0 {
		all = append(all, result.Setting{Key: g.Part + ".rate", Value: fmt.Sprint(g.Rate)})
	}
	if g.Decay != nil {
		all = append(all, result.Setting{Key: g.Part + ".decay", Value: fmt.Sprint(*g.Decay)})
	}
	if g.Freeze {
		all = append(all, result.Setting{Key: g.Part + ".freeze", Value: "true"})
	}
	return all
}

// groupOf says how the weights of a node's part learn.
func (r Recipe) groupOf(n *node) (group nn.Group) {
	if n.parent != nil {
		group = r.groupOf(n.parent)
	}
	for _, g := range r.Groups {
		if !g.names(n) {
			continue
		}
		if g.Rate != 0 {
			group.Speed = g.Rate / r.Rate
		}
		if g.Decay != nil {
			group.OwnDecay = true
			group.Decay = *g.Decay
		}
		group.Frozen = g.Freeze || group.Frozen && g.Rate == 0
	}
	return group
}
