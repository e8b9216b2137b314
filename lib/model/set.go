package model

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// Set changes settings, each written key=value. If it fails, the settings stay as they were.
//
// A plain key, such as hidden, sets every setting of that name. Keys or names of parts before it pick among them:
// encoder.dropout, bilstm.hidden. A slot takes the name of a part, as in encoder=gru, and the new part keeps those
// settings of the old one that it has too. After a part's path, rate, decay and freeze make a [Group].
// A setting that the model would not read is refused.
func (r *Recipe) Set(settings ...string) error {
	parsed, err := ParseSettings(settings...)
	if err != nil {
		return err
	}
	r.asked = slices.Concat(r.asked, parsed)
	return r.apply(parsed, true)
}

// Adopt is Set for the settings of another recipe: it passes over those that this one does not have or read.
func (r *Recipe) Adopt(settings ...result.Setting) error { return r.apply(settings, false) }

// ParseSettings splits each key=value.
func ParseSettings(settings ...string) (parsed []result.Setting, err error) {
	for _, setting := range settings {
		key, value, found := strings.Cut(setting, "=")
		if !found {
			return nil, fmt.Errorf("the setting %q has no value: write key=value", setting)
		}
		parsed = append(parsed, result.Setting{Key: strings.ToLower(strings.TrimSpace(key)), Value: strings.TrimSpace(value)})
	}
	return parsed, nil
}

func (r *Recipe) apply(settings []result.Setting, strict bool) error {
	root := r.tree()
	values, err := root.swapParts(settings)
	if err != nil {
		return err
	}
	// A path has the last word over a plain key, in whichever order they come.
	slices.SortStableFunc(values, func(a, b result.Setting) int { return strings.Count(a.Key, ".") - strings.Count(b.Key, ".") })
	for _, setting := range values {
		if err := root.set(setting); err != nil {
			return err
		}
	}
	root.suitEncoder(settings)
	for _, setting := range settings {
		if err := root.checkRead(setting); err != nil && strict {
			return err
		}
	}
	if _, err := root.recipe().grow(); err != nil && strict {
		return err
	}
	*r = root.recipe()
	return nil
}

// swapParts fills the slots that the settings name, from the top down, and gives the other settings.
func (n *node) swapParts(settings []result.Setting) (rest []result.Setting, err error) {
	rest = slices.Clone(settings)
	for {
		n.suitEncoder(settings)
		next := -1
		depth := math.MaxInt
		for i, setting := range rest {
			if found := n.match(setting.Key); len(found) > 0 && found[0].isSlot() && found[0].depth() < depth {
				next = i
				depth = found[0].depth()
			}
		}
		if next < 0 {
			return rest, nil
		}
		if err := n.match(rest[next].Key)[0].swap(strings.ToLower(rest[next].Value)); err != nil {
			return nil, err
		}
		rest = slices.Delete(rest, next, next+1)
	}
}

func (n *node) depth() int { return strings.Count(n.path(), ".") }

// swap puts the part of that name in a slot.
func (n *node) swap(name string) error {
	switch {
	case name == n.text() || name == none && n.path() == "encoder": // See suitEncoder.
		return nil
	case (name == none || name == "false") && n.isOptional():
		n.hold(reflect.Value{})
		return nil
	}
	part, err := n.choose(name)
	if err != nil || !n.isEmpty() && part.Type() == n.value.Type() {
		return err
	}
	for _, variant := range n.recipe().Variants {
		if reflect.TypeOf(variant) == part.Type() {
			part = reflect.ValueOf(variant)
		}
	}
	old := *n
	n.hold(part)
	n.complete(n)
	n.inherit(&old)
	return nil
}

// inherit copies from the part that n replaces whatever n has too. An encoder that reads no other goes below the new one.
func (n *node) inherit(old *node) {
	if old.isEmpty() {
		return
	}
	for _, child := range n.children {
		source := old.find(child.key)
		if source == nil && child.key == "below" {
			source = old
		}
		switch {
		case source != nil && child.isSetting() && source.declared == child.declared:
			own := child.value
			child.hold(source.value)
			if child.checkValue() != nil {
				child.hold(own)
			}
		case source != nil && child.isSlot() && source.declared == child.declared && (child.isOptional() || !source.isEmpty()):
			child.hold(source.collect())
		default:
			child.inherit(old)
		}
	}
}

// suitEncoder gives the recipe an encoder if and only if its head reads one, and carries out encoder=none.
// A head that needs vectors then keeps those of the words out of context.
func (n *node) suitEncoder(settings []result.Setting) {
	asked := ""
	for _, setting := range settings {
		if setting.Key == "encoder" {
			asked = strings.ToLower(setting.Value)
		}
	}
	slot := n.find("encoder")
	if head, ok := partAs[SparseHead](n.find("head")); ok {
		switch reads, least := head.Reads(); {
		case !reads && asked == "" || least == nil && asked == none:
			slot.hold(reflect.Value{})
		case slot.isEmpty():
			slot.hold(reflect.ValueOf(least))
		}
	}
	for asked == none && slot.find("below") != nil {
		slot.hold(slot.find("below").collect())
	}
}

func (n *node) setLoss(loss Loss) error {
	slot := n.find("loss")
	if slot == nil || !slot.isSlot() {
		return fmt.Errorf("the head %s has one loss, and takes no other", n.find("head").text())
	}
	slot.hold(reflect.ValueOf(loss))
	return nil
}

// set assigns the settings that a key names, or else the group. checkRead reports a key that names neither.
func (n *node) set(setting result.Setting) error {
	found := n.match(setting.Key)
	if len(found) == 0 {
		return n.setGroup(setting)
	}
	for _, target := range found {
		if err := target.assign(setting.Value); err != nil {
			return err
		}
	}
	return nil
}

// match finds the settings, or the one slot, that a key names.
func (n *node) match(key string) []*node {
	if strings.HasSuffix(key, ".freeze") && n.isGroupKey(key) { // It means the group, even if the part holds a setting freeze.
		return nil
	}
	names := strings.Split(key, ".")
	var own, others []*node
	for other := range n.all() {
		switch {
		case !other.isSetting() && !other.isSlot() || !other.parent.isUnder(names[:len(names)-1]):
		case other.path() == key && len(names) > 1:
			return []*node{other}
		case other.key == names[len(names)-1]:
			own = append(own, other)
		case slices.Contains(strings.Fields(other.tag.Get("also")), names[len(names)-1]):
			others = append(others, other)
		}
	}
	if own == nil {
		own = others
	}
	if len(own) > 0 && own[0].isSlot() {
		return own[:1]
	}
	return slices.DeleteFunc(own, (*node).isSlot)
}

// isCalled reports whether a name is the node's key, or that of the part in it.
func (n *node) isCalled(name string) bool { return n.key == name || n.isSlot() && n.text() == name }

// isUnder reports whether the names occur, in order, on the way from the root down to n.
func (n *node) isUnder(names []string) bool {
	for ; n != nil && len(names) > 0; n = n.parent {
		if n.isCalled(names[len(names)-1]) {
			names = names[:len(names)-1]
		}
	}
	return len(names) == 0
}

// checkRead refuses a setting that would change nothing.
func (n *node) checkRead(setting result.Setting) error {
	found := n.match(setting.Key)
	if slices.ContainsFunc(found, (*node).isRead) {
		return nil
	}
	if len(found) == 0 && n.isGroupKey(setting.Key) {
		return n.checkGroupRead(setting)
	}
	if len(found) > 0 {
		return fmt.Errorf("this model does not read the setting %s: %s", setting.Key, found[0].unreadBecause())
	}
	var keys []string
	for _, own := range n.describe() {
		keys = append(keys, own.Key)
	}
	slices.Sort(keys)
	return fmt.Errorf("this model has no setting %q; its settings are %s", setting.Key, strings.Join(keys, ", "))
}
