package model

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A node is one field of a recipe, in a copy that can be walked and changed. It is one of three things:
// a setting; a slot, which is an interface that holds a part or nothing; or a part that is always there.
type node struct {
	key      string
	tag      reflect.StructTag
	declared reflect.Type
	index    []int         // of the field in its struct
	value    reflect.Value // invalid in an empty slot; a part's own fields are in children
	parent   *node
	children []*node

	// What building found.
	built         bool
	size, weights int
}

// none is how --set spells an empty slot or list.
const none = "none"

func (n *node) isSetting() bool { return isSetting(n.declared) }
func (n *node) isSlot() bool    { return n.declared.Kind() == reflect.Interface }
func (n *node) isEmpty() bool   { return !n.value.IsValid() }

func (n *node) isOptional() bool {
	_, optional := n.tag.Lookup("optional")
	return optional
}

// grow makes the tree of a recipe, with defaults where it has nothing, and checks it.
func (r Recipe) grow() (*node, error) {
	root := r.tree()
	err := r.err
	for n := range root.all() {
		err = cmp.Or(err, n.check())
	}
	return root, cmp.Or(err, root.checkGroups())
}

func (r Recipe) tree() *node {
	if r.Profile == "" || r.Beta2 == 0 { // It was written from nothing, so a rate of 0 was not chosen.
		r.Profile = cmp.Or(r.Profile, Quick)
		r.Rate = cmp.Or(r.Rate, defaults.Rate)
	}
	root := newTree(r)
	root.complete(newTree(defaults))
	return root
}

func newTree(part Part) *node {
	root := &node{declared: reflect.TypeOf(part)}
	root.hold(reflect.ValueOf(part))
	return root
}

// hold gives the node a copy of a value, and makes nodes of that value's fields.
func (n *node) hold(value reflect.Value) {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	n.value = value
	n.children = nil
	if n.isEmpty() {
		return
	}
	n.value = reflect.New(value.Type()).Elem()
	n.value.Set(value)
	add := func(child *node, value reflect.Value) {
		child.parent = n
		child.declared = value.Type()
		child.hold(value)
		n.children = append(n.children, child)
	}
	switch {
	case n.isSetting():
	case value.Kind() == reflect.Slice:
		for i := range value.Len() {
			add(&node{key: strconv.Itoa(i + 1)}, value.Index(i))
		}
	case value.Kind() == reflect.Struct:
		for _, f := range reflect.VisibleFields(value.Type()) {
			key := cmp.Or(f.Tag.Get("set"), strings.ToLower(f.Name))
			embedded := f.Anonymous && f.Type.Kind() == reflect.Struct
			if f.IsExported() && !embedded && key != "-" {
				add(&node{key: key, tag: f.Tag, index: f.Index}, value.FieldByIndex(f.Index))
			}
		}
	}
}

// collect undoes hold: it gives the node's value, with its children's.
func (n *node) collect() reflect.Value {
	if n.isEmpty() {
		return reflect.Zero(n.declared)
	}
	if !n.isSetting() && n.value.Kind() == reflect.Slice {
		parts := reflect.MakeSlice(n.value.Type(), 0, len(n.children))
		for _, child := range n.children {
			parts = reflect.Append(parts, child.collect())
		}
		return parts
	}
	for _, child := range n.children {
		n.value.FieldByIndex(child.index).Set(child.collect())
	}
	return n.value
}

func (n *node) recipe() Recipe {
	recipe, _ := partAs[Recipe](n.root())
	return recipe
}

// partAs gives the node's part, if it is a T.
func partAs[T Part](n *node) (part T, ok bool) {
	if n.isEmpty() || n.isSetting() {
		return part, false
	}
	return reflect.TypeAssert[T](n.collect())
}

// complete gives the fields that may not be zero, and are, the values that they have in another tree of the same part.
func (n *node) complete(usual *node) {
	if n.isSlot() && !n.isEmpty() {
		if e, registered := entryOf(n.value.Type()); registered {
			usual = newTree(e.defaults.Interface())
		}
	}
	for i, child := range n.children {
		counterpart := child
		if child.index != nil && !usual.isEmpty() && usual.value.Type() == n.value.Type() {
			counterpart = usual.children[i]
		}
		if (child.isEmpty() || child.isSetting() && child.value.IsZero()) && child.check() != nil {
			child.hold(counterpart.collect())
		}
		child.complete(counterpart)
	}
}

func (n *node) check() error {
	switch {
	case n.isSetting():
		return n.checkValue()
	case !n.isSlot() || n.isEmpty() && n.isOptional():
		return nil
	case n.isEmpty():
		return fmt.Errorf("%s holds no part", n.path())
	}
	if _, registered := entryOf(n.value.Type()); !registered {
		return fmt.Errorf("the part %s has no name: give it one with model.Register, in an init function (a notebook keeps only its last init, so there call each init_NAME)", n.value.Type())
	}
	if _, err := n.choose(n.text()); err != nil {
		return err
	}
	return nil
}

func (n *node) root() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// all yields the node and those below it, each before its children.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(yield) }
}

func (n *node) walk(yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// find gives the nearest setting or slot below n that has the key, or nil.
func (n *node) find(key string) *node {
	for queue := slices.Clone(n.children); len(queue) > 0; queue = queue[1:] {
		if queue[0].key == key && (queue[0].isSetting() || queue[0].isSlot()) {
			return queue[0]
		}
		queue = append(queue, queue[0].children...)
	}
	return nil
}

// path is the keys from the root down, such as "encoder.below.words.embedding".
func (n *node) path() string {
	if n.parent == nil || n.parent.parent == nil {
		return n.key
	}
	return n.parent.path() + "." + n.key
}

// unreadBecause says why the model does not read the node, or is "" if it does.
func (n *node) unreadBecause() string {
	if n.parent == nil {
		return ""
	}
	if n.parent.parent == nil {
		if head, ok := partAs[CountingHead](n.parent.find("head")); ok && slices.Contains(head.Unread(), n.key) {
			return "this head does not learn by Adam"
		}
	}
	if when := n.tag.Get("when"); when != "" && !slices.ContainsFunc(strings.Split(when, "|"), n.holds) {
		return "it is read only with " + strings.ReplaceAll(when, "|", " or ")
	}
	return n.parent.unreadBecause()
}

func (n *node) isRead() bool { return n.unreadBecause() == "" }

// holds tests a condition such as "loss=wll" or "top!=0" on the nearest setting of that name.
// A list meets it if any item has that value in it.
func (n *node) holds(condition string) bool {
	key, wanted, _ := strings.Cut(condition, "=")
	key, negated := strings.CutSuffix(key, "!")
	for above := n.parent; above != nil; above = above.parent {
		if other := above.find(key); other != nil {
			inList := other.declared == reflect.TypeFor[List]() && strings.Contains(other.text(), wanted)
			return (inList || other.text() == wanted) != negated
		}
	}
	return (wanted == none) != negated
}
