package xla

import (
	"os/exec"
	"strings"
	"testing"
)

func TestOtherProcessesDoNotInheritTheCPUsFlags(t *testing.T) {
	if _, err := Open(); err != nil {
		t.Fatal(err)
	}
	inherited, err := exec.CommandContext(t.Context(), "env").Output()
	if err != nil || !strings.Contains(string(inherited), "PATH=") {
		t.Fatalf("env gave %q and %v", inherited, err)
	}
	if strings.Contains(string(inherited), "xla_cpu_use_fusion_emitters") {
		t.Error("a child has the CPU's XLA_FLAGS")
	}
}
