package model

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A List is a setting with several items, written with commas. The empty list is written "none".
type List []string

// MarshalText writes the list as --set takes it.
func (l List) MarshalText() ([]byte, error) {
	return []byte(cmp.Or(strings.Join(l, ","), none)), nil
}

// UnmarshalText reads what MarshalText wrote.
func (l *List) UnmarshalText(text []byte) error {
	*l = nil
	for item := range strings.SplitSeq(string(text), ",") {
		item = strings.TrimSpace(item)
		if item != "" && item != none && !slices.Contains(*l, item) {
			*l = append(*l, item)
		}
	}
	return nil
}

// isSetting reports whether values of a type can be written as text and read back.
func isSetting(t reflect.Type) bool {
	plain := slices.Contains([]reflect.Kind{reflect.Int, reflect.Float64, reflect.Bool, reflect.String}, t.Kind())
	return plain || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// text is a setting's value, or the name of a slot's part, as --set spells it.
func (n *node) text() string {
	if n.isEmpty() {
		return none
	}
	if n.isSlot() {
		e, _ := entryOf(n.value.Type())
		return strings.TrimPrefix(e.name, n.tag.Get("prefix"))
	}
	if value, ok := reflect.TypeAssert[encoding.TextMarshaler](n.value); ok {
		if text, err := value.MarshalText(); err == nil {
			return string(text)
		}
	}
	return cmp.Or(fmt.Sprint(n.value), none)
}

// options are the values that a setting or a slot may have; nil for any.
func (n *node) options() []string {
	if n.isSlot() {
		return n.choiceNames()
	}
	return slices.Collect(strings.FieldsSeq(n.tag.Get("of")))
}

// assign gives a setting the value that text spells.
func (n *node) assign(text string) error {
	if n.options() != nil {
		text = strings.ToLower(text)
	}
	if err := n.parse(text); err != nil {
		return fmt.Errorf("setting %s=%s: %w", n.key, text, err)
	}
	return n.checkValue()
}

func (n *node) parse(text string) error {
	if value, ok := reflect.TypeAssert[encoding.TextUnmarshaler](n.value.Addr()); ok {
		return value.UnmarshalText([]byte(text))
	}
	switch n.value.Kind() {
	case reflect.Int:
		number, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return errors.New("expected a whole number")
		}
		n.value.SetInt(number)
	case reflect.Float64:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return errors.New("expected a number")
		}
		n.value.SetFloat(number)
	case reflect.Bool:
		truth, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("expected true or false")
		}
		n.value.SetBool(truth)
	default:
		if text == none && n.options() == nil {
			text = ""
		}
		n.value.SetString(text)
	}
	return nil
}

// checkValue refuses a setting that is out of its bounds, or is none of its choices.
func (n *node) checkValue() error {
	if options := n.options(); options != nil {
		items, isList := reflect.TypeAssert[List](n.value)
		if !isList {
			items = List{n.text()}
		}
		if n.value.Kind() == reflect.String && n.value.IsZero() { // It is written none, and yet is not the choice none.
			items = List{""}
		}
		for _, item := range items {
			if !slices.Contains(options, strings.ToLower(item)) {
				return fmt.Errorf("setting %s: there is no %q; the choices are %s", n.key, item, strings.Join(options, ", "))
			}
		}
		return nil
	}
	if _, required := n.tag.Lookup("required"); required && n.value.IsZero() {
		return fmt.Errorf("setting %s needs a value", n.key)
	}
	if !n.value.CanInt() && !n.value.CanFloat() {
		return nil
	}
	x := n.value.Convert(reflect.TypeFor[float64]()).Float()
	if bound, err := strconv.ParseFloat(n.tag.Get("min"), 64); err == nil && x < bound {
		return fmt.Errorf("setting %s=%s: the least is %s", n.key, n.text(), n.tag.Get("min"))
	}
	if bound, err := strconv.ParseFloat(n.tag.Get("max"), 64); err == nil && x > bound {
		return fmt.Errorf("setting %s=%s: the most is %s", n.key, n.text(), n.tag.Get("max"))
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("setting %s=%s: expected a finite number", n.key, n.text())
	}
	return nil
}
