package stage

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// A System is the operating system that a staged machine has, by its GOOS name.
type System string

// The systems.
const (
	Linux   System = "linux"
	Darwin  System = "darwin"
	Windows System = "windows"
)

// Systems lists those that can be staged here. Paths and links are the real machine's, so Windows stands alone.
func Systems() []System {
	if runtime.GOOS == "windows" {
		return []System{Windows}
	}
	return []System{Linux, Darwin}
}

// Boot makes an empty home and the first process of a system.
func (r Root) Boot(system System) error {
	return errors.Join(os.MkdirAll(r.Home(), 0o755), r.Write("proc/system", string(system)), r.Write("proc/locks", ""),
		r.Write("proc/stat", fmt.Sprintf("btime %d\n", boot.Unix())), r.Process(1, Options{"ppid": "0", "up": "999h"}, "init"))
}

func (r Root) system() System {
	return System(r.text("proc/system"))
}

// started is the start of a process that is "up" for so long; 500 hours, unless it says otherwise.
func (o Options) started() time.Time { return Now.Add(-duration(cmp.Or(o["up"], "500h"))) }

// stamp writes a process's start as agents record it on the system.
func (s System) stamp(start time.Time) string {
	switch s {
	case Darwin:
		return start.Format(time.ANSIC)
	case Windows:
		const unixEpoch = 116444736000000000 // as a FILETIME
		return strconv.FormatInt(start.UnixNano()/100+unixEpoch, 10)
	}
	return strconv.FormatInt(start.Sub(boot).Milliseconds()/10, 10)
}

// Process makes a process, as the system's calls would describe it. Its options are cwd, ppid, up, state, tty, open and port.
func (r Root) Process(pid int, o Options, argv ...string) error {
	dir := fmt.Sprintf("proc/%d/", pid)
	if err := os.RemoveAll(r.path(dir)); err != nil {
		return err
	}
	p := process{pid: pid, start: o.started(), argv: argv, isZombie: o["state"] == "Z", tty: o["tty"]}
	p.parent, _ = strconv.Atoi(cmp.Or(o["ppid"], "1"))
	p.port, _ = strconv.Atoi(o["port"])
	if o["cwd"] != "" {
		p.dir = r.path(o["cwd"])
	}
	if o["open"] != "" {
		p.open = r.path(o["open"])
	}
	files := map[System]func() map[string]string{Linux: p.onLinux, Darwin: p.onDarwin, Windows: p.onWindows}[r.system()]()
	var errs []error
	for name, content := range files {
		if link, ok := strings.CutSuffix(name, "->"); !ok {
			errs = append(errs, r.Write(dir+name, content))
		} else if content != "" {
			errs = append(errs, os.MkdirAll(r.path(dir+"fd"), 0o755), os.Symlink(content, r.path(dir+link)))
		}
	}
	return errors.Join(errs...)
}

type process struct {
	pid, parent    int
	port           int // on which it listens
	start          time.Time
	argv           []string
	isZombie       bool
	dir, tty, open string
}

func (p process) onLinux() map[string]string {
	state := "S"
	if p.isZombie {
		state = "Z"
	}
	files := map[string]string{
		"stat":    fmt.Sprintf("%d (%s) %s %d %s%s 0\n", p.pid, path.Base(p.argv[0]), state, p.parent, strings.Repeat("0 ", 17), Linux.stamp(p.start)),
		"cmdline": strings.Join(p.argv, "\x00") + "\x00",
		"cwd->":   p.dir, "fd/0->": p.tty, "fd/7->": p.open,
	}
	if p.port != 0 {
		files["fd/8->"], files["net/tcp"] = "socket:[41]", fmt.Sprintf("0: 0100007F:%04X 0:0 0A 0:0 0:0 0 1000 0 41\n", p.port)
	}
	return files
}

// layout makes a C structure of a size from its fields, by their offsets.
func layout(size int, fields map[int]string) string {
	b := make([]byte, size)
	for offset, field := range fields {
		copy(b[offset:], field)
	}
	return string(b)
}

func int32Of(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }

func portOf(n int) string { return string(binary.BigEndian.AppendUint16(nil, uint16(n))) }

func (p process) onDarwin() map[string]string {
	state, terminal := "\x02", -1
	if p.isZombie {
		state = "\x05"
	}
	if number, err := strconv.Atoi(path.Base(p.tty)); err == nil {
		terminal = 16<<24 | number
	}
	name := path.Base(p.argv[0])
	files := map[string]string{
		"kern.proc.pid": layout(648, map[int]string{0: int32Of(int(p.start.Unix())), 36: state, 40: int32Of(p.pid),
			243: name[:min(len(name), 16)], 420: int32Of(os.Getuid()), 560: int32Of(p.parent), 572: int32Of(terminal)}),
		"kern.procargs2":  int32Of(len(p.argv)) + "/opt/bin/" + name + "\x00\x00\x00" + strings.Join(p.argv, "\x00") + "\x00SECRET=environment\x00",
		"proc_info-2-9-0": layout(2352, map[int]string{152: p.dir}),
	}
	if p.open != "" {
		files["proc_info-2-1-0"], files["proc_info-3-2-7"] = int32Of(7)+int32Of(1), layout(1200, map[int]string{176: p.open})
	}
	if p.port != 0 {
		files["proc_info-2-1-0"] += int32Of(8) + int32Of(2)
		files["proc_info-3-3-8"] = layout(792, map[int]string{256: int32Of(2), 268: portOf(p.port), 344: int32Of(1)})
	}
	return files
}

func (p process) onWindows() map[string]string {
	if p.isZombie {
		return nil
	}
	const parameters, firstText, room = 0x100, 0x200, 0x1000
	program := path.Base(p.argv[0]) + ".exe"
	commandLine := `"` + strings.Join(append([]string{`C:\bin\` + program}, p.argv[1:]...), `" "`) + `"`
	dir := ""
	if p.dir != "" {
		dir = filepath.FromSlash(p.dir) + `\`
	}
	fields, address := map[int]string{0x20: int32Of(parameters)}, firstText
	for offset, text := range map[int]string{0x38: dir, 0x60: `C:\bin\` + program, 0x70: commandLine} {
		wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
		fields[parameters+offset], fields[parameters+offset+8], fields[address] = int32Of(len(wide)), int32Of(address), string(wide)
		address += room
	}
	files := map[string]string{"entry": fmt.Sprintf("%d %d %q\n", p.pid, p.parent, program),
		"created": Windows.stamp(p.start), "memory": layout(address, fields)}
	if p.port != 0 {
		files["listeners-2"] = layout(24, map[int]string{8: portOf(p.port), 20: int32Of(p.pid)})
	}
	return files
}

// Lock lets a process hold the lock of a file.
func (r Root) Lock(pid int, file string) error {
	line := fmt.Sprintf("%d %s\n", pid, r.path(file))
	if r.system() == Linux {
		id, err := lockID(r.path(file))
		if err != nil {
			return err
		}
		line = fmt.Sprintf("1: FLOCK  ADVISORY  WRITE %d %s 0 EOF\n", pid, id)
	}
	if r.system() == Darwin { // where only its open files tell the holder
		fd := 100 + len(r.text("proc/"+strconv.Itoa(pid)+"/proc_info-2-1-0"))
		dir := fmt.Sprintf("proc/%d/proc_info-", pid)
		if err := errors.Join(r.Write(dir+"2-1-0", r.text(dir+"2-1-0")+int32Of(fd)+int32Of(1)),
			r.Write(fmt.Sprintf("%s3-2-%d", dir, fd), layout(1200, map[int]string{176: r.path(file)}))); err != nil {
			return err
		}
	}
	return r.Write("proc/locks", r.text("proc/locks")+line)
}

// RefuseLocks makes every question about a lock fail.
func (r Root) RefuseLocks() error {
	return errors.Join(os.Remove(r.path("proc/locks")), r.Write("proc/refused", "locks"))
}

func (r Root) text(name string) string {
	data, _ := os.ReadFile(r.path(name))
	return string(data)
}

// namedStamp is the form of a stamp that starts with its system's name.
func (s System) namedStamp(start time.Time) string {
	if s == Darwin {
		return fmt.Sprintf("darwin:%d:0", start.Unix())
	}
	return string(s) + ":" + s.stamp(start)
}
