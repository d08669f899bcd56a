package mask

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// sorts checks a test of words on those that it must pass and those that it must not. They are filled in as by madeUp.
func sorts(t *testing.T, passes func(string) bool, yes, no string) {
	t.Helper()
	for words, want := range map[string]bool{yes: true, no: false} {
		for pattern := range strings.FieldsSeq(words) {
			word, _ := madeUp(rand.New(rand.NewPCG(1, 2)), pattern)
			if word = strings.NewReplacer("␣", " ", "⟨", "{").Replace(word); passes(word) != want {
				t.Errorf("%s: want %v", word, want)
			}
		}
	}
}

func ofAMatch(innocent func([]string) bool) func(string) bool {
	return func(word string) bool { return innocent([]string{word, word}) }
}

func TestPlaceholders(t *testing.T) {
	sorts(t, isPlaceholderText, `$ $TOKEN2 $token $⟨db2pass} $(cat␣key2) %TOKEN% %s <token> ⟨⟨token}} Your-Key your_key sk_xxxx abxxxxxxxx *** … [REDACTED] [masked]x [mask`,
		`$ecret42 %% %abc 100% yours walnut`)
}

func TestBranchLikeWords(t *testing.T) {
	sorts(t, ofAMatch(isWords), `sk-123456-fix-it sk_fix_the_S3_export`,
		`sk-fix-it sk-1234567-fix-it sk-a1b2-fix-it sk-aBcd-fix-it sk-abcdefghijklmno-fix-it`)
}

func TestPlaces(t *testing.T) {
	sorts(t, isPathOrURL, `https://a /run/key ~/key ./key ../key`, `/key /a7/key run/key /qZx/D7eFg8Hi9Jk0LmQx7Zk4`)
}

func TestWhatLooksLikeAValue(t *testing.T) {
	sorts(t, looksLikeValue, `walnut7 wal#nut qZxKwPrTzXcV 1x2x3x4xabc useNewParser2 use2New3Parser`,
		`wal7 <walnut7> -walnut7 wal␣nut7 wälnut7 12#456 1.2.3 1x2x3x 1x2x3x4x.abcd 1x2x3x4x-abcd 1234abcd useOAuth2Client walnut! qZxKwPrT qZxK-wPrTzXcV qzxkwprtzxcV readTheWholeFile`)
}

func TestWhatLooksMadeUp(t *testing.T) {
	sorts(t, looksMadeUp, `7{h31} Qx7Zk4Wv9`,
		`Qx7Zk4W 7{h39} TestQx7Zk4Wv9 -Qx7Zk4Wv9 <Qx7Zk4Wv9 7{l31} QX7ZK4WV9 qZxKwPrTzXcV Walnuts7Ladder Qx7Zk.4Wv9X`)
}

func TestWhatLooksLikeAKey(t *testing.T) {
	sorts(t, looksLikeKey, `a{h31} Qx7Zk4Wv9Pq2Rt5X`,
		`a{h15} {d30} QX7ZK4WV9PQ2RT5X Qx7zk4wv9pq2rt5x QxZkWvPqRtXzQxZk Qx7Zk4.Wv9Pq2Rt5X Qx-7Z-k4-Wv-9P-q2 Round7Totals8Again9Now ses_Qx7Zk4Wv9Pq2Rt5X`)
}

func TestWhatIsRandom(t *testing.T) {
	const scrambled = "Qx7Zk4Wv9Pq2" + "Rt5Xz8Kw3Vb6"
	isMasked := func(word string) bool { return Line(word, 200) != word }
	sorts(t, isMasked, scrambled+" uses_"+scrambled+" Qx7Zk4Wv9Pq/"+"Rt5Xz8Kw3Vb+Qx7Zk4Wv9 Qxz7Zkw4Wvq9Pqt"+"2Rtx5Xzw8K",
		"ses_"+scrambled+" a/ses_"+scrambled+"Qx7Zk4 Test"+scrambled+" Benchmark"+scrambled[:20]+" "+strings.ToLower(scrambled)+" "+strings.ToUpper(scrambled)+
			" QxZkWvPqRtXz7KwVbQxZkWvPq Qx7Zk4Wv9Pq/Rt5Xz8Kw3Vb+Q Qx/Zk/Wv/Pq/Rt/Xz/Kw/Vb/Qx/Zk/Wv/Pq QXZKWVPQ/rtxzkwvb/QXZKWVPQ/rtxzkwvb Q1X2Z3K4W5V6P7Q8/R9T1X2Z3K4W5V6B7")
}

func TestAddressesThatAreNoMail(t *testing.T) {
	isMasked := func(word string) bool { return Line(word, 200) != word }
	sorts(t, isMasked, `a@b.cd me@163.com me@x.com me@a1.com me@mail.example.com`, `getty@tty1.service ssh␣me@example.com a@v2.example a@1.2.beta`)
}

func TestCardNumbers(t *testing.T) {
	// completed adds the digit that passes Luhn's check.
	completed := func(start string) (numbers string) {
		for _, last := range "0123456789" {
			numbers += " " + start + string(last)
		}
		return numbers
	}
	for start, want := range map[string]int{
		"222100000000000": 1, "272000000000000": 1, "211100000000000": 0, "288800000000000": 0, "2221000000000": 0,
		"4101-4112-4123-413": 0, "4101-9102-4103-410": 1, "4101_4112_4123_413": 0,
	} {
		got := 0
		for number := range strings.FieldsSeq(completed(start)) {
			got += strings.Count(Line(strings.ReplaceAll(number, "_", " "), 200), Mark)
		}
		if got != want {
			t.Errorf("%s: %d of its ten endings are masked", start, got)
		}
	}
}
