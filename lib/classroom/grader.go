package classroom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/classroom/internal/program"
	"github.com/trellis/trellis/lib/classroom/internal/sandbox"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// Options say how to grade. The zero value is fine.
type Options struct {
	Seconds   float64   // of processor time for each exercise; 0 leaves it to the exercise's check
	Megabytes int       // of memory, likewise
	User      string    // the account that runs students' code; only root can choose one
	Log       io.Writer // hears of progress; may be nil
}

// A Grader grades notebooks by one key. It needs Go and a clone of Trellis, as the kernel does, but not Jupyter.
// Its methods are safe for concurrent use.
type Grader struct {
	key       *Key
	given     program.Scope
	workspace workspace
	limits    sandbox.Limits
	user      *syscall.Credential
	env       []string
	log       io.Writer
}

// NewGrader fetches and compiles whatever the key's checks need, so that a fault of the machine is not taken for a student's.
func NewGrader(ctx context.Context, k *Key, options Options) (*Grader, error) {
	home, err := cache.Path()
	if err != nil {
		return nil, err
	}
	g := &Grader{
		key: k, given: program.Read("handout", k.Given), log: cmp.Or(options.Log, io.Discard),
		limits: sandbox.Limits{Seconds: options.Seconds, Megabytes: options.Megabytes},
		// One thread makes training repeat exactly, and keeps idle threads from using up the time.
		env: []string{"TRELLIS_HOME=" + home, "GOMLX_BACKEND=xla:cpu", "PJRT_NPROC=1", "GOMAXPROCS=2"},
	}
	if options.User != "" {
		if g.user, err = credential(options.User); err != nil {
			return nil, err
		}
	}
	if k.Corpus == toyCorpus {
		g.env = append(g.env, "TRELLIS_TOY=1")
	} else if k.Corpus != "" {
		if _, err := data.Get(ctx, k.Corpus, g.log); err != nil {
			return nil, err
		}
	}
	imports, err := k.imports()
	if err != nil {
		return nil, err
	}
	g.workspace, err = newWorkspace(ctx, imports)
	return g, err
}

// imports lists the packages that the checks use, and those that answers may.
func (k *Key) imports() (paths []string, err error) {
	given := program.Read("handout", k.Given)
	for _, e := range k.Exercises {
		p, err := program.Assemble(given, given, e.Check, e.MayUse)
		if err != nil {
			return nil, fmt.Errorf("the check of %s: %s", e.Name, readable(err.Error()))
		}
		paths = append(append(paths, p.Imports...), e.MayUse...)
	}
	return paths, nil
}

func credential(name string) (*syscall.Credential, error) {
	account, err := user.Lookup(name)
	if err != nil {
		return nil, err
	}
	if os.Geteuid() != 0 {
		return nil, fmt.Errorf("only root can run students' code as %s", name)
	}
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
}

// Close deletes the grader's temporary files.
func (g *Grader) Close() { _ = os.RemoveAll(g.workspace.dir) }

// Grade marks one notebook, by its code alone: saved outputs count for nothing. Whatever that code does is in the
// report. An error means that the machine or the context failed.
func (g *Grader) Grade(ctx context.Context, n *ipynb.Notebook) (Report, error) {
	sources := make([]string, len(n.Cells))
	for i, cell := range n.Cells {
		if cell.Type == ipynb.Code {
			sources[i] = string(cell.Source)
		}
	}
	student, report := program.Read("cell", sources), g.newReport(n)
	for _, fault := range student.Faults {
		report.Notes = append(report.Notes, "A cell was skipped: "+readable(fault.Error()))
	}
	var builds []*build
	for i, e := range g.key.Exercises {
		switch p, err := program.Assemble(g.given, student, e.Check, e.MayUse); {
		case errors.Is(err, program.ErrRefused):
			report.Marks[i].set(Refused, readable(err.Error())+". The work of the exercise must be your own.")
		case err != nil:
			report.Marks[i].set(CompileError, readable(err.Error()))
		default:
			builds = append(builds, &build{Package: p, exercise: i})
		}
	}
	dir, err := g.workspace.compile(ctx, builds)
	defer os.RemoveAll(dir)
	if err != nil {
		return Report{}, err
	}
	for _, b := range builds {
		mark := &report.Marks[b.exercise]
		if b.complaint != "" {
			mark.set(CompileError, readable(b.complaint))
			continue
		}
		outcome, err := g.run(ctx, b)
		if err != nil {
			return Report{}, fmt.Errorf("checking %s: %w", mark.Name, err)
		}
		mark.set(Status(outcome.Status), outcome.Message)
		mark.Printed, mark.Score = outcome.Printed, outcome.Score
		report.Earned += mark.Earned
	}
	return report, nil
}

// run checks one exercise, in an empty folder and with none of this process's variables.
func (g *Grader) run(ctx context.Context, b *build) (outcome sandbox.Outcome, err error) {
	dir, err := os.MkdirTemp(g.workspace.dir, "run")
	if err != nil {
		return outcome, err
	}
	defer os.RemoveAll(dir)
	if g.key.Exercises[b.exercise].Blind && g.key.Blind != "" {
		err = os.WriteFile(filepath.Join(dir, blindName), []byte(g.key.Blind), 0o644)
	}
	if g.user != nil {
		err = errors.Join(err, os.Chown(dir, int(g.user.Uid), int(g.user.Gid)))
	}
	if err != nil {
		return outcome, err
	}
	command := exec.Command(b.executable, b.name())
	command.Dir, command.Env = dir, append([]string{"HOME=" + dir, "TMPDIR=" + dir}, g.env...)
	outcome, err = sandbox.Run(ctx, command, g.user, g.limits)
	if err == nil && outcome.Status == sandbox.Broken {
		err = errors.New(outcome.Message)
	}
	return outcome, err
}
