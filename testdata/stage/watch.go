package stage

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Snapshot describes every file under a folder: its mode, size, time and content.
func Snapshot(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // an unreadable file is described as such
		info, statErr := os.Lstat(path)
		if err != nil || statErr != nil {
			files[path] = "unreadable"
			return nil //nolint:nilerr // the walk goes on
		}
		sum := sha256.New()
		if entry.Type().IsRegular() {
			if f, err := os.Open(path); err == nil {
				_, _ = io.CopyN(sum, f, 8<<20)
				_ = f.Close()
			}
		}
		files[path] = fmt.Sprintf("%v %d %d %x", info.Mode(), info.Size(), info.ModTime().UnixNano(), sum.Sum(nil))
		return nil
	})
	return files
}

// traceFlags make strace log the calls that could change, lock, start or reach something.
var traceFlags = []string{"-f", "-qq", "-y", "--seccomp-bpf", "-e", "signal=none", "-e", "trace=%file,%network,flock,fcntl,ftruncate,fchmod,kill"}

// canTrace reports whether strace is installed and may be used here.
var canTrace = sync.OnceValue(func() bool {
	return exec.Command("strace", append(slices.Clip(traceFlags), "-o", os.DevNull, "true")...).Run() == nil
})

var (
	changes = regexp.MustCompile(`^(creat|mkdir|mknod|unlink|rmdir|rename|link|symlink|f?truncate|f?chmod|[fl]?chown|utime|flock|kill|l?setxattr|bind|listen)`)
	writes  = regexp.MustCompile(`^open.*O_(WRONLY|RDWR|CREAT|TRUNC)`)
	secrets = regexp.MustCompile(`^open.*(\.key|auth\.json|credentials\.json|/environ|\.env|service\.json|models\.(json|yml)|agent\.db|` +
		`oauth_creds\.json|google_accounts\.json|kilo\.json|oauth-tokens[^"]*|\.(gemini|copilot|qwen)/(settings|config|mcp-|providers)[^"]*)"`)
	started = regexp.MustCompile(`^execve\("([^"]*)"`)
)

// offences lists the lines of a trace that break the promise to only read.
// Under "go test -cover", the Go runtime itself writes to coverDir.
func offences(trace, coverDir string) (found []string) {
	for line := range strings.Lines(trace) {
		_, call, _ := strings.Cut(line, " ")
		call = strings.TrimSpace(call)
		program := started.FindStringSubmatch(call)
		switch {
		case strings.Contains(call, `"/dev/null"`) || strings.Contains(call, `"/dev/tty"`):
		case coverDir != "" && strings.Contains(call, coverDir):
		case strings.Contains(call, `"/proc/self/environ"`): // the race detector reads its own
		case writes.MatchString(call) && strings.Contains(call, `.db-wal"`): // SQLite opens it so and does not write; Snapshot shows that
		case changes.MatchString(call), writes.MatchString(call), secrets.MatchString(call),
			strings.Contains(call, "SETLK") && !strings.Contains(call, ".db"),
			strings.Contains(call, "SETLK") && strings.Contains(call, "F_WRLCK"),
			strings.HasPrefix(call, "socket(") && !strings.Contains(call, "AF_UNIX"),
			program != nil && !slices.Contains([]string{"sweep-main", "git", "tmux"}, filepath.Base(program[1])):
			found = append(found, call)
		}
	}
	return found
}
