package trial

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Mismatch is the error of a wrong answer. It shows both values as Go literals; a string is shown as it is.
func Mismatch[Expected, Got any](what string, expected Expected, got Got) error {
	show := func(v reflect.Value) string {
		if v.Kind() == reflect.String {
			return v.String()
		}
		return clip(literal(v, 6))
	}
	return fmt.Errorf("%s\n  expected  %s\n  got       %s", what, show(reflect.ValueOf(expected)), show(reflect.ValueOf(got)))
}

// Same returns a [Mismatch] unless the two values are equal. An empty slice equals nil.
func Same[T any](what string, expected, got T) error {
	if literal(reflect.ValueOf(expected), -1) == literal(reflect.ValueOf(got), -1) {
		return nil
	}
	return Mismatch(what, expected, got)
}

// AsGood returns a [Mismatch] unless got scores as much as best, up to rounding. So it accepts any of several that tie.
func AsGood[T any](best, got T, score func(T) float64) error {
	if most, own := score(best), score(got); !(own >= most-1e-9*max(1, math.Abs(most))) {
		return Mismatch(fmt.Sprintf("The best answer scores %.6g, and yours scores %.6g.", most, own), best, got)
	}
	return nil
}

// Numbers are a number, or an array of them.
type Numbers interface {
	float64 | []float64 | [][]float64 | [][][]float64
}

// Near returns a [Mismatch] unless the two have one shape, and each entry of got is within tolerance·max(1, |expected|)
// of its counterpart. An infinity must be matched exactly, and NaN is near nothing.
func Near[T Numbers](name string, expected, got T, tolerance float64) error {
	if fault := differ(name, reflect.ValueOf(expected), reflect.ValueOf(got), tolerance); fault != "" {
		return Mismatch(fault, expected, got)
	}
	return nil
}

func differ(name string, expected, got reflect.Value, tolerance float64) string {
	if expected.Kind() == reflect.Float64 {
		e, g := expected.Float(), got.Float()
		if e == g || !math.IsInf(e, 0) && math.Abs(e-g) <= tolerance*max(1, math.Abs(e)) {
			return ""
		}
		return fmt.Sprintf("%s should be %.6g, and is %.6g", name, e, g)
	}
	if expected.Len() != got.Len() {
		return fmt.Sprintf("len(%s) should be %d, and is %d", name, expected.Len(), got.Len())
	}
	for i := range expected.Len() {
		if fault := differ(name+"["+strconv.Itoa(i)+"]", expected.Index(i), got.Index(i), tolerance); fault != "" {
			return fault
		}
	}
	return ""
}

// arguments writes an input as Go statements that a student can paste into a cell: one for each field of a struct.
func arguments[In any](input In) string {
	v := reflect.ValueOf(input)
	if v.Kind() != reflect.Struct {
		return "  input := " + typed(v)
	}
	var lines []string
	for field, value := range v.Fields() {
		lines = append(lines, "  "+strings.ToLower(field.Name[:1])+field.Name[1:]+" := "+typed(value))
	}
	return strings.Join(lines, "\n")
}

func typed(v reflect.Value) string { return typeName(v.Type()) + literal(v, -1) }

// typeName is what goes before the braces of a composite literal, without its package.
func typeName(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Slice:
		return "[]" + cmp.Or(typeName(t.Elem()), t.Elem().Name())
	case t.Kind() == reflect.Struct:
		return t.Name()
	}
	return ""
}

// literal writes a value without its type, with that many significant digits in a float, or all of them for -1.
func literal(v reflect.Value, digits int) string {
	var items []string
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if math.IsInf(v.Float(), -1) {
			return "math.Inf(-1)"
		}
		return strconv.FormatFloat(v.Float(), 'g', digits, v.Type().Bits())
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			items = append(items, literal(v.Index(i), digits))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			items = append(items, field.Name+": "+typeName(field.Type)+literal(value, digits))
		}
	default:
		return fmt.Sprint(v)
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// clip shortens each long line.
func clip(text string) string {
	const longest = 700
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if len(line) > longest {
			lines[i] = strings.ToValidUTF8(line[:longest], "") + "… (too long to show)"
		}
	}
	return strings.Join(lines, "\n")
}
