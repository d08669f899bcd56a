package mask

import "strings"

// A keywordIndex finds in one pass which of up to 64 lists have a keyword in a text.
type keywordIndex struct {
	byFirst [256][]keyword
	second  [256]uint64 // by first byte, a bit for each second byte that a keyword has, modulo 64
	always  uint64      // the lists that hold the empty keyword
}

type keyword struct {
	text string
	list uint64 // its bit
}

func (x *keywordIndex) add(list int, keywords []string) {
	for _, text := range keywords {
		switch len(text) {
		case 0:
			x.always |= 1 << list
			continue
		case 1:
			x.second[text[0]] = ^uint64(0)
		default:
			x.second[text[0]] |= 1 << (text[1] % 64)
		}
		x.byFirst[text[0]] = append(x.byFirst[text[0]], keyword{text, 1 << list})
	}
}

// listsIn returns a bit for each list that has a keyword in s.
func (x *keywordIndex) listsIn(s string) uint64 {
	found := x.always
	for i := range len(s) {
		if i+1 < len(s) && x.second[s[i]]&(1<<(s[i+1]%64)) == 0 {
			continue
		}
		for _, k := range x.byFirst[s[i]] {
			if strings.HasPrefix(s[i:], k.text) {
				found |= k.list
			}
		}
	}
	return found
}
