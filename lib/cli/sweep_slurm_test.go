//go:build integration

package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/trellis/trellis/lib/study"
)

func slurm(t *testing.T, args ...string) string {
	t.Helper()
	stdout, _ := outputs(t, exec.CommandContext(t.Context(), args[0], args[1:]...), 0)
	return strings.TrimSpace(stdout)
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Minute); !holds(); time.Sleep(300 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s; the queue is %s", what, slurm(t, "squeue"))
		}
	}
}

// startCluster runs a Slurm of one node and one core until the test ends. It listens on the loopback address, and
// trusts only its own key. Its partition is down, so jobs wait. An array's indices end at 3.
func startCluster(t *testing.T) {
	host, _, _ := strings.Cut(must(os.Hostname()), ".")
	if addresses, err := net.LookupIP(host); err != nil || !addresses[0].IsLoopback() {
		t.Fatalf("Slurm listens on the address of the host's name, so /etc/hosts must give %s a loopback one: %v %v", host, addresses, err)
	}
	dir := must(os.MkdirTemp("", "slurm")) //nolint:usetesting // A socket's path must be short.
	t.Cleanup(func() { os.RemoveAll(dir) })
	port := func() int {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		return listener.Addr().(*net.TCPAddr).Port
	}
	must(0, os.WriteFile(dir+"/key", []byte(rand.Text()+rand.Text()), 0o600))
	must(0, os.WriteFile(dir+"/slurm.conf", fmt.Appendf(nil, `ClusterName=test
SlurmctldHost=%[1]s(127.0.0.1)
SlurmctldPort=%[4]d
SlurmdPort=%[5]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=%[2]s
SlurmdUser=%[2]s
AuthType=auth/munge
AuthInfo=socket=%[3]s/munge
StateSaveLocation=%[3]s/state
SlurmdSpoolDir=%[3]s/spool
SlurmctldPidFile=%[3]s/slurmctld.pid
SlurmdPidFile=%[3]s/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MaxArraySize=4
MailProg=/bin/true
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=%[1]s NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=ALL Default=YES State=DOWN
`, host, must(user.Current()).Username, dir, port(), port()), 0o600))
	t.Setenv("SLURM_CONF", dir+"/slurm.conf")
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	daemon := func(args ...string) {
		var log strings.Builder
		cmd := exec.CommandContext(context.WithoutCancel(t.Context()), args[0], args[1:]...)
		cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, 5*time.Second
		if err := cmd.Start(); err != nil {
			t.Fatalf("this test needs Debian's packages slurmctld, slurmd, slurm-client and munge: %v", err)
		}
		t.Cleanup(func() {
			_ = cmd.Process.Signal(syscall.SIGTERM)
			if _ = cmd.Wait(); t.Failed() {
				t.Log(args[0], ": ", &log)
			}
		})
	}
	daemon("munged", "--foreground", "--force", "--socket="+dir+"/munge", "--key-file="+dir+"/key", "--pid-file="+dir+"/munge.pid", "--seed-file="+dir+"/seed")
	await(t, "munged", func() bool { _, err := os.Stat(dir + "/munge"); return err == nil })
	daemon("slurmctld", "-D")
	daemon("slurmd", "-D")
	t.Cleanup(func() {
		_ = exec.CommandContext(context.WithoutCancel(t.Context()), "scancel", "--partition=all").Run()
	})
	await(t, "the node", func() bool {
		state, _ := exec.CommandContext(t.Context(), "sinfo", "--noheader", "--format=%t").Output()
		return string(state) == "idle\n"
	})
}

func TestSlurmGetsOnlyWhatIsMissing(t *testing.T) {
	needFull(t)
	ownStore(t)
	startCluster(t)
	submit := func(runs int, args ...string) (job, results string) {
		t.Helper()
		_, said := outputs(t, program(t, args...), 0)
		found := regexp.MustCompile(fmt.Sprintf(`(?s)Submitted %d runs? as job (\d+).* in (.*results.txt)`, runs)).FindStringSubmatch(said)
		if found == nil {
			t.Fatalf("it said %s", said)
		}
		return found[1], found[2]
	}
	read := func(path string) string {
		content, _ := os.ReadFile(path) // It may not be there yet.
		return string(content)
	}
	drain := func() { await(t, "the jobs", func() bool { return slurm(t, "squeue", "--noheader") == "" }) }

	out := t.TempDir()
	sweep := append(strings.Fields("sweep window --data toy --set hidden=8 --set embedding=4 --set patience=0 --grid epochs=1,2,80 --json --slurm --sbatch=--time=20 --out"), out)
	job, results := submit(3, sweep...)
	if _, said := outputs(t, program(t, sweep...), 0); !strings.Contains(said, "Nothing is submitted") {
		t.Errorf("with all in the queue it said %s", said)
	}
	tableJob, table := submit(2, strings.Fields("table wll-vs-sll --rows window-wll --seeds 2 --slurm")...)
	slurm(t, "scancel", job+"_2", tableJob)
	slurm(t, "scontrol", "update", "PartitionName=all", "State=UP")
	log := filepath.Join(filepath.Dir(results), "run-3.log")
	await(t, "the long run", func() bool { return strings.Contains(read(log), "epoch  1 ") })
	slurm(t, "scancel", job+"_3")
	drain()
	if points := decode[study.Sweep](t, read(results)).Points; points[0].Unfinished || !points[1].Unfinished || !points[2].Unfinished {
		t.Errorf("with two runs cancelled it collected %+v", points)
	}
	if !strings.Contains(read(table), "lacks runs for 1 of") || !strings.Contains(read(log), "interrupted") {
		t.Errorf("the cancelled table is %s, and the cancelled run said %s", read(table), read(log))
	}

	submit(2, sweep...)
	drain()
	collected := decode[study.Sweep](t, read(results))
	if collected.Points[0].Settings[0] != "epochs=80" || collected.Test.Mean < 80 || !strings.Contains(read(log), "Resuming") || read(filepath.Join(out, "index.html")) == "" {
		t.Errorf("it collected %+v, after %s", collected, read(log))
	}
	if stdout, _ := outputs(t, program(t, sweep...), 0); stdout != read(results) || slurm(t, "squeue", "--noheader") != "" {
		t.Errorf("with nothing missing it gave %s", stdout)
	}
}

func TestSlurmTakesMoreRunsThanAnArrayHolds(t *testing.T) {
	needFull(t)
	ownStore(t)
	startCluster(t)
	sweep := strings.Fields("sweep window --data toy --set embedding=4 --set epochs=1 --grid hidden=2,3,4,5,6 --json --slurm --jobs 1 --out")
	sweep = append(sweep, t.TempDir())
	_, said := outputs(t, program(t, sweep...), 0)
	found := regexp.MustCompile(`(?s)Submitted 5 runs as job \d+ and \d+,.* in (.*results.txt)`).FindStringSubmatch(said)
	if found == nil {
		t.Fatalf("it said %s", said)
	}
	if _, said := outputs(t, program(t, sweep...), 0); !strings.Contains(said, "Nothing is submitted") {
		t.Errorf("with all in the queue it said %s", said)
	}
	slurm(t, "scontrol", "update", "PartitionName=all", "State=UP")
	await(t, "the jobs", func() bool { return slurm(t, "squeue", "--noheader") == "" })
	points := decode[study.Sweep](t, string(must(os.ReadFile(found[1])))).Points
	if len(points) != 5 || slices.ContainsFunc(points, func(p study.Point) bool { return p.Unfinished }) {
		t.Errorf("it collected %+v", points)
	}
}
