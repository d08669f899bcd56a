package host

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
)

// run returns all that a program prints, unless the context ends first. It reads the pipes itself: os/exec
// would wait for them either for ever or for a fixed time, which a busy machine can exceed.
func run(ctx context.Context, env []string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append([]string{}, env...) // nil would mean sweep's own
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
		text, _ := io.ReadAll(stderr) // it only words a failure
		complaints <- string(text)
	}()
	output, readErr := io.ReadAll(stdout)
	firstComplaint, _, _ := strings.Cut(<-complaints, "\n")
	err := cmd.Wait()
	switch {
	case err == nil:
		return string(output), readErr
	case firstComplaint != "":
		return string(output), errors.New(firstComplaint)
	}
	return string(output), err
}
