package xla

import (
	"reflect"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
)

// This file alone reads unexported fields of GoMLX. A test fails when go.mod names another version.
const gomlxVersion = "v0.27.2"

// setting is a field of the operation that made node.
func setting(node *graph.Node, name string) reflect.Value {
	return reflect.ValueOf(node).Elem().FieldByName("inputs").Elem().Elem().FieldByName(name)
}

func axesOf(node *graph.Node, name string) []int {
	return append([]int(nil), exposed(setting(node, name)).Interface().([]int)...)
}

func paddingOf(node *graph.Node) []backends.PadAxis {
	return exposed(setting(node, "axesConfig")).Interface().([]backends.PadAxis)
}

func exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// closure is graph.NewClosure with GoMLX's caches of scalars and reducers emptied before and after.
// They are kept for the whole graph, yet a closure may not use a value that another function made.
func closure(g *graph.Graph, body func(g *graph.Graph) []*graph.Node) *graph.Function {
	forget := func() {
		fields := reflect.ValueOf(g).Elem()
		exposed(fields.FieldByName("scalars")).Clear()
		builder := fields.FieldByName("builder").Elem().Elem()
		for _, name := range []string{"cacheReductions", "cacheArgMinMax", "cacheSelections"} {
			exposed(builder.FieldByName(name)).Clear()
		}
	}
	forget()
	defer forget()
	return graph.NewClosure(g, body)
}
