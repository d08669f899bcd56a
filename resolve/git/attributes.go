package git

import "strings"

// A MergeDriver is how git merges a file that both sides changed, by the file's "merge" attribute.
type MergeDriver int

// git's own drivers. One that names a program counts as MergeText, for sweep runs none, and such a program is there to resolve more.
const (
	MergeText   MergeDriver = iota // line by line
	MergeBinary                    // never: two changes always conflict
	MergeUnion                     // line by line, and where they would conflict it keeps the lines of both
)

// MergeDrivers returns the driver of each file, by the attributes of the checkout.
func (h History) MergeDrivers(files []string) (map[string]MergeDriver, error) {
	if len(files) == 0 {
		return nil, nil
	}
	out, err := h.git.callWithoutIndex(h.checkout, call{args: []string{"check-attr", "-z", "--stdin", "merge"}, input: strings.Join(files, "\x00")})
	byValue := map[string]MergeDriver{"unset": MergeBinary, "binary": MergeBinary, "union": MergeUnion}
	drivers := map[string]MergeDriver{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] { // the file, the attribute and its value
		drivers[fields[0]] = byValue[fields[2]]
	}
	return drivers, err
}
