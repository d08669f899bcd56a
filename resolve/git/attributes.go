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

// MergeDrivers returns the driver of each file, by the attributes of a commit. git before 2.41 goes by those of the checkout instead.
func (h History) MergeDrivers(commit string, files []string) (map[string]MergeDriver, error) {
	values, err := h.git.attribute(h.checkout, "merge", files, "GIT_ATTR_SOURCE="+commit)
	byValue := map[string]MergeDriver{"unset": MergeBinary, "binary": MergeBinary, "union": MergeUnion}
	drivers := map[string]MergeDriver{}
	for file, value := range values {
		drivers[file] = byValue[value]
	}
	return drivers, err
}

// attribute returns the value that an attribute has for each file.
func (g *Client) attribute(c Checkout, name string, files []string, variables ...string) (map[string]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	out, err := g.callWithoutIndex(c, call{args: []string{"check-attr", "-z", "--stdin", name}, variables: variables, input: strings.Join(files, "\x00")})
	values := map[string]string{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] { // the file, the attribute and its value
		values[fields[0]] = fields[2]
	}
	return values, err
}
