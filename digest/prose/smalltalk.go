package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

var (
	// assentWords are all the words of a message that only agrees, picks an option or thanks.
	assentWords = wordSet(`y yes yeah yep yup ya ok okay k kk sure fine good great nice cool perfect awesome excellent
		amazing lovely brilliant alright right correct exactly
		agreed agree approved approve confirmed confirm lgtm sounds looks seems works worked please pls plz go ahead on
		continue proceed resume carry keep going do it that this
		that's it's is the them those these both all with for and then now lets let's let us me to i you we can option
		first second third a b c d one two three just
		thanks thank thx ty cheers much very so lot many work job well done got makes sense appreciated appreciate bye
		goodbye night today no nope nothing else
		ja danke bitte weiter gut oui merci d'accord vas-y sí si gracias vale dale adelante sigue sim obrigado obrigada
		pode continuar siga por favor
		好 好的 可以 是 是的 继续 繼續 谢谢 謝謝 はい お願いします 続けて ありがとう ありがとうございます 了解 네 예 응 좋아 계속 감사합니다 고마워`)
	// choreWords are the further words of one that greets, or asks for what follows any work.
	choreWords = wordSet(`hi hello hey morning there commit commits push merge amend rebase pull stage ship squash pr
		mr request open create make draft new up out in into of
		git change changes everything my our your current staged branch main master origin remote back switch checkout
		try again retry finish so far what have when ready could would`)
	// newsWords are the further words of one that tells what the user has done.
	newsWords = wordSet(`merged pushed committed deployed shipped landed released pr was has have been i've already everything
		fyi helpful helps explanation answer help clear`)
)

// isMadeOf reports whether a short message has only words of assent, numbers, and words of these sets.
func isMadeOf(text string, sets ...map[string]bool) bool {
	const longest = 80
	if len(text) > longest || strings.HasPrefix(text, "/") {
		return false
	}
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '-' }
	for word := range strings.FieldsFuncSeq(normal(text), endsWord) {
		isChoice := len(word) <= 2 && strings.Trim(word, "0123456789-") == ""
		if !isChoice && !assentWords()[word] && !slices.ContainsFunc(sets, func(set map[string]bool) bool { return set[word] }) {
			return false
		}
	}
	return true
}

func hasQuestionMark(text string) bool { return strings.ContainsAny(text, "?？") }

// IsAssent reports whether a message only agrees, picks an option or thanks, and so is no new request.
func IsAssent(text string) bool { return isMadeOf(text) && !hasQuestionMark(text) }

// IsChore reports whether a message names no subject: it is assent, a greeting, news, or a request to commit or push.
func IsChore(text string) bool {
	if IsAssent(text) || IsNews(text) || IsThanks(text) {
		return true
	}
	isOnlyAQuestion := isMadeOf(text) // as "is it done?" is
	return !isOnlyAQuestion && isMadeOf(text, choreWords())
}

// IsThanks reports whether a message thanks, and asks for nothing.
func IsThanks(text string) bool {
	return isMadeOf(text, newsWords()) && !hasQuestionMark(text) && thanks.in(normal(text)) && !goAhead.in(normal(text))
}

// IsNews reports whether a message only tells what the user has done with the work.
func IsNews(text string) bool {
	return isMadeOf(text, newsWords()) && !hasQuestionMark(text) && news.in(normal(text))
}

// IsPointer reports whether a request only points at something that it does not name.
func IsPointer(line string) bool {
	const maxWords = 6
	words := strings.Fields(line)
	isLink := slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word, "#@") || strings.Contains(word, "://") })
	isBareCommand := len(words) == 1 && strings.HasPrefix(line, "/")
	if line == "" || len(words) > maxWords {
		return false
	}
	return isLink || isBareCommand || IsAssent(line) || backwards.in(normal(line))
}

// WrapsUp reports whether a request is a wrap-up command, or a short message that ends the work.
func WrapsUp(text string) bool {
	const short = 100
	if name, ok := strings.CutPrefix(text, "/"); ok {
		name, _, _ = strings.Cut(name, " ")
		return wrapCommand.in(strings.ToLower(name[strings.LastIndex(name, ":")+1:]))
	}
	return len(text) <= short && !strings.Contains(text, "?") && wrapUp.in(normal(text))
}
