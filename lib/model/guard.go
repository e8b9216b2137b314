package model

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// A guarded encoder says whose mistake it is when its graph cannot be built.
type guarded struct {
	nn.Encoder
	name string
}

func (g guarded) Encode(p *nn.Pass) *graph.Node {
	return guard(g.name, []int{p.Before.Shape().Dim(0), p.Before.Shape().Dim(1), g.Size()}, func() *graph.Node { return g.Encoder.Encode(p) })
}

// Guard gives the function with which a head runs the graph code of the part being built. If that code fails, or its
// result has other dimensions than dims, the error names the part and the user's line.
func (b *Builder) Guard() func(dims []int, build func() *graph.Node) *graph.Node {
	name := b.partName()
	return func(dims []int, build func() *graph.Node) *graph.Node { return guard(name, dims, build) }
}

// A mistake is a panic that already names its part.
type mistake string

func guard(name string, dims []int, build func() *graph.Node) *graph.Node {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case mistake:
			panic(cause)
		default:
			if place, _ := xla.UsersLine(); place != "" {
				name += ", at " + place
			}
			panic(mistake(fmt.Sprintf("%s: %v", name, cause)))
		}
	}()
	result := build()
	if got := result.Shape().Dimensions; !slices.Equal(got, dims) {
		panic(mistake(fmt.Sprintf("%s gives an array of shape %v, where %v is expected", name, got, dims)))
	}
	return result
}

// libraryPath starts the import path of each of Trellis's packages of parts.
var libraryPath = path.Dir(reflect.TypeFor[Recipe]().PkgPath()) + "/"

// isOurs reports whether a part is one of Trellis's own.
func isOurs(part Part) bool {
	own := reflect.TypeOf(part).PkgPath()
	return strings.HasPrefix(own, libraryPath) && !strings.HasSuffix(own, "_test")
}

// OwnParts lists the recipe's parts that are not Trellis's. The store watches their code.
func (r Recipe) OwnParts() (parts []reflect.Type) {
	for n := range newTree(r).all() {
		if part, ok := partAs[Part](n); ok && n.isSlot() && !isOurs(part) {
			parts = append(parts, n.value.Type())
		}
	}
	return parts
}
