package xla

import (
	"fmt"
	"reflect"

	"github.com/gomlx/go-xla/pkg/stablehlo"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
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

// mainOf is the StableHLO function that a graph is writing.
func mainOf(g *graph.Graph) *stablehlo.Function {
	builder := reflect.ValueOf(g).Elem().FieldByName("builder").Elem().Elem()
	return exposed(builder.FieldByName("mainFn").Elem().FieldByName("fn")).Interface().(*stablehlo.Function)
}

// reuseArguments tells XLA that each of the first n results takes the memory of the argument of its number.
func reuseArguments(g *graph.Graph, n int) {
	for i, argument := range mainOf(g).Inputs[:n] {
		argument.Attributes = map[string]any{"tf.aliasing_output": int32(i)}
	}
}

// programText ends a graph with those results, and gives the StableHLO that GoMLX would compile.
func programText(g *graph.Graph, results []*graph.Node) []byte {
	g.CurrentFunc().Return(results, nil)
	text, err := mainOf(g).Builder.Build()
	if err != nil {
		panic(err)
	}
	return text
}

// customCallOperation is the number of stablehlo.custom_call in go-xla's internal list of operations.
const customCallOperation = 94

// customCall calls a handler of XLA's foreign function interface. GoMLX has no such operation, so this calls a function
// that has the right shapes and does nothing, and then rewrites that statement.
func customCall(target string, inputs []*graph.Node, results []shapes.Shape) []*graph.Node {
	g := inputs[0].Graph()
	fields := reflect.ValueOf(g).Elem()
	main := mainOf(g)
	scalars := exposed(fields.FieldByName("scalars")) // As for a closure, they belong to the function that made them.
	scalars.Clear()
	standIn := graph.NewFunction(g, fmt.Sprint(target, len(main.Statements)), func(g *graph.Graph) (zeros []*graph.Node) {
		for i, x := range inputs {
			graph.Parameter(g, fmt.Sprint("input", i), x.Shape())
		}
		for _, shape := range results {
			zeros = append(zeros, graph.Zeros(g, shape))
		}
		return zeros
	})
	scalars.Clear()
	outputs := standIn.Call(inputs...)
	call := main.Statements[len(main.Statements)-1]
	call.OpType = customCallOperation
	call.Attributes = map[string]any{"call_target_name": target, "api_version": int32(4)}
	return outputs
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
