package nn

import (
	"strings"
	"testing"
)

func TestATooLargeModelIsRefusedBeforeItIsMade(t *testing.T) {
	dense, sparse := New(1), New(1)
	dense.Param("wide", Zero, 1<<20, 1<<20)
	sparse.Table("small", Zero, 1, 1)
	sparse.Table("long", Zero, mostInTables, 1)
	for want, n := range map[string]*Network{"wide, of shape [1048576 1048576]": dense, "long, of shape": sparse} {
		if err := n.Err(); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "limit") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
