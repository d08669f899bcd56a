package host

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"sweep/resolve/host/proc"
)

// Running describes a process and those below it, by the one that does their work.
type Running struct {
	PID     int
	Name    string // of its program or script
	Command string // with its arguments, which can have anything in them
	Ports   []int  // on which any of them listens
}

// String words it with no argument, as in "`vite` on port 5173".
func (r Running) String() string {
	var ports []string
	for _, port := range r.Ports {
		ports = append(ports, strconv.Itoa(port))
	}
	switch name := "`" + r.Name + "`"; len(ports) {
	case 0:
		return name
	case 1:
		return fmt.Sprintf("%s on port %s", name, ports[0])
	default:
		return fmt.Sprintf("%s on ports %s", name, strings.Join(ports, ", "))
	}
}

// DescribeTree describes a process by the first at or below it that listens on a port, else by the first that is no shell.
func (h *Host) DescribeTree(root proc.Process) (r Running) {
	tree := append([]proc.Process{root}, h.descendants(root.PID)...)
	main := tree[max(0, slices.IndexFunc(tree, func(p proc.Process) bool { return !isShell(p) }))]
	for _, p := range slices.Backward(tree) {
		if ports := h.table.ListeningPorts(p.PID); len(ports) > 0 {
			main, r.Ports = p, append(r.Ports, ports...)
		}
	}
	program := h.describe(main)
	r.PID, r.Name, r.Ports = main.PID, path.Base(program.Command), slices.Compact(slices.Sorted(slices.Values(r.Ports)))
	if strings.ContainsAny(r.Name, " \n`") { // it is the text of a script, as after "python -c"
		r.Name = main.Comm
	}
	r.Command = strings.Join(append([]string{r.Name}, program.Args...), " ")
	if isShell(main) && len(program.Args) > 0 && !strings.HasPrefix(program.Args[0], "-") {
		r.Name = path.Base(program.Args[0]) // its script
	}
	return r
}

// Detached lists this user's processes that run on their own: their parent is gone or has let go of them, and they have no terminal.
// That leaves out what a person runs in a shell or an editor. It also leaves out the agents, and what runs below one.
func (h *Host) Detached() (list []proc.Process) {
	if h.WhyProcessesHidden() != "" {
		return nil
	}
	for _, p := range h.all() {
		parent, hasParent := h.all()[p.Parent]
		isOnItsOwn := !hasParent || parent.PID == 1 || parent.Session != p.Session
		if !isOnItsOwn || h.IsAncestor(p.PID, h.PID) || h.Terminal(p.PID) != "" || h.table.OfOtherUser(p.PID) {
			continue
		}
		if !slices.ContainsFunc(h.Programs(), func(agent Program) bool { return h.IsAncestor(agent.PID, p.PID) || h.IsAncestor(p.PID, agent.PID) }) {
			list = append(list, p)
		}
	}
	slices.SortFunc(list, func(a, b proc.Process) int { return a.PID - b.PID })
	return list
}

func isShell(p proc.Process) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell", "cmd"}, programName(p.Comm))
}
