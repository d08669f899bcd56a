package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// maxOutput bounds the answer of a program.
const maxOutput = 32 << 20

// A Command is one run of a program.
type Command struct {
	Program string
	Args    []string
	Env     []string // all of its environment
	Input   string
}

// run returns all that a program prints, unless the context ends first. It reads the pipes itself: os/exec
// would wait for them either for ever or for a fixed time, which a busy machine can exceed.
func run(ctx context.Context, c Command) (string, error) {
	cmd := exec.CommandContext(ctx, c.Program, c.Args...)
	cmd.Env = append([]string{}, c.Env...) // nil would mean sweep's own
	if c.Input != "" {
		cmd.Stdin = strings.NewReader(c.Input)
	}
	stdout, outErr := cmd.StdoutPipe()
	stderr, errErr := cmd.StderrPipe()
	if err := errors.Join(outErr, errErr); err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	stop := context.AfterFunc(ctx, func() { // a child of the program may keep the pipes open
		_ = stdout.Close()
		_ = stderr.Close()
	})
	defer stop()
	complaints := make(chan string, 1)
	go func() {
		text, _ := io.ReadAll(stderr) // if this fails, so does the read of the output
		complaints <- string(text)
	}()
	output, readErr := io.ReadAll(io.LimitReader(stdout, maxOutput))
	_ = stdout.Close() // a program with more to say ends when it next writes
	complaint := <-complaints
	firstComplaint, _, _ := strings.Cut(complaint, "\n")
	err := cmd.Wait()
	switch {
	case len(output) == maxOutput:
		return "", fmt.Errorf("its answer is longer than %d MiB", maxOutput>>20)
	case err == nil:
		return string(output), cmp.Or(readErr, couldNotRead(complaint))
	case firstComplaint != "":
		return string(output), errors.New(firstComplaint)
	}
	return string(output), err
}

// couldNotRead finds a warning that leaves an answer incomplete, although the program succeeded.
func couldNotRead(complaint string) error {
	for line := range strings.Lines(complaint) {
		for _, mark := range []string{"could not open", "could not read", "unable to read", "unable to access", "Permission denied"} {
			if strings.Contains(line, mark) {
				return errors.New(strings.TrimSpace(line))
			}
		}
	}
	return nil
}
