package proc

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestStamps(t *testing.T) {
	start := time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		system      System
		stamp       string
		same, known bool
	}{
		{Linux, "42", true, true}, {Linux, "linux:42", true, true}, {Linux, "43", false, true},
		{Linux, "other-boot:42", false, true}, {Linux, "noon", false, false},
		{Darwin, "Fri Dec 25 09:00:00 2026", true, true}, {Darwin, "Fri Dec 25 09:07:00 2026", false, true},
		{Darwin, "darwin:1798189200:5", true, true}, {Darwin, "42", false, false},
		{Windows, "windows:42", true, true}, {Windows, "43", false, true}, {Windows, "639000000000000000", false, false},
	} {
		same, known := Process{system: c.system, Start: start, ticks: "42", boot: "this-boot"}.StartedAs(c.stamp)
		if same != c.same || known != c.known {
			t.Errorf("%s %q: same %v, known %v", c.system, c.stamp, same, known)
		}
	}
}

func simulate(system System, files map[string]string) Table {
	folder := fstest.MapFS{"proc/system": {Data: []byte(system)}}
	for name, data := range files {
		folder["proc/"+name] = &fstest.MapFile{Data: []byte(data)}
	}
	return FromFolder(folder, "proc", 0)
}

func TestArgumentsEndBeforeTheEnvironment(t *testing.T) {
	for raw, want := range map[string]string{
		"\x02\x00\x00\x00/bin/node\x00\x00node\x00cli.js\x00KEY=a\x00": "node,cli.js",
		"\x03\x00\x00\x00/bin/node\x00pi\x00\x00\x00KEY=a\x00":         "pi", // a new title blanks the other arguments
		"\x02\x00": "",
	} {
		if got := strings.Join(simulate(Darwin, map[string]string{"7/kern.procargs2": raw}).Args(7), ","); got != want {
			t.Errorf("%q: got %q", raw, got)
		}
	}
}

func TestOnlyAClearAnswerMeansGone(t *testing.T) {
	for name, c := range map[string]struct {
		system System
		files  map[string]string
		isGone bool
	}{
		"an empty answer":     {Darwin, nil, true},
		"a short answer":      {Darwin, map[string]string{"7/kern.proc.pid": "short"}, false},
		"a refused sysctl":    {Darwin, map[string]string{"refused": "kern.proc.pid"}, false},
		"no such pid":         {Windows, nil, true},
		"a refused handle":    {Windows, map[string]string{"refused": "OpenProcess"}, false},
		"no folder":           {Linux, map[string]string{"1/stat": ""}, true},
		"hidden processes":    {Linux, nil, false},
		"an unreadable state": {Linux, map[string]string{"1/stat": "", "7/stat": "7 (a"}, false},
	} {
		if _, err := simulate(c.system, c.files).Get(7); err == nil || errors.Is(err, ErrGone) != c.isGone {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAParentThatIsYoungerIsNone(t *testing.T) {
	list, err := simulate(Windows, map[string]string{
		"7/entry": "7 8 \"a.exe\"\n", "7/created": "133000000000000000", "8/entry": "8 7 \"b.exe\"\n", "8/created": "134000000000000000",
	}).List()
	if err != nil || len(list) != 2 || list[0].Parent != 0 || list[1].Parent != 7 {
		t.Errorf("got %v, %v", list, err)
	}
}

func TestSplitCommandLine(t *testing.T) {
	got := splitCommandLine(`"C:\Program Files\node.exe" C:\a\cli.js  "say \"hi\"" "C:\b\\" ""`)
	if want := []string{`C:\Program Files\node.exe`, `C:\a\cli.js`, `say "hi"`, `C:\b\`, ""}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzAnswers(f *testing.F) {
	f.Add(string(binary.LittleEndian.AppendUint32(nil, 2)) + "/a\x00b\x00")
	f.Add(strings.Repeat("\x01", kinfoSize))
	f.Fuzz(func(t *testing.T, answer string) {
		for _, system := range []System{Linux, Darwin, Windows} {
			files := map[string]string{}
			for name := range strings.FieldsSeq("stat cmdline kern.proc.pid kern.procargs2 proc_info-2-9-0 proc_info-2-1-0 entry created memory net/tcp listeners-2") {
				files["7/"+name] = answer
			}
			table := simulate(system, files)
			_, _ = table.List()
			table.ListeningPorts(7)
			if texts := append(table.OpenFiles(7), table.Dir(7), table.Terminal(7)); system == Darwin &&
				strings.Contains(strings.Join(append(texts, table.Args(7)...), ""), "\x00") {
				t.Fatalf("a text runs past its end: %q", texts)
			}
		}
	})
}
