package mask

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAGeneratedPasswordAmongArguments(t *testing.T) {
	const password = "Qx7" + "Zk4Wv" + "9Pq2"
	for _, form := range []string{
		"mosquitto_pub -h mq -P @ -t a", "7z x -p@ dump.7z", "rabbitmqctl add_user app @", "tool -k '@'.", `tool --with="@"`, "tool \\\n  @",
		"smbclient -U dev%@", "net use /pass:@", "run `tool login @`, then", "tool -u dev:@", "tool with=@",
	} {
		if got, want := Text(strings.Replace(form, "@", password, 1), 200), strings.Replace(form, "@", Mark, 1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Line(password, 200); got != password {
		t.Errorf("an id that stands alone became %q", got)
	}
}

func TestWhatPassesForAGeneratedPassword(t *testing.T) {
	const names = `OAuth2Client utf8ToUtf16 Base64URLEncoder handleV2Request getElementById 9fceb02d0ae5 9FCEB02D0AE5 0x7fFa9c3B2d
		2027-01-05T10:00:00Z Qx7Zk4Wv.js src/Qx7/k4/Wv9 ~/Qx7Zk4Wv9 ses_Qx7Zk4Wv9Pq2 TestQx7Zk4Wv9 $QX7ZK4WV9 fn(Qx7Zk4Wv9) Qx7Zk4W #Qx7Zk4Wv9 Qx7Zk4Wv9é
		GHSA-6xj8-qv9j-xcjq cfg.GOPPC64`
	after := func(word string) func(string) bool {
		return func(v string) bool { return Line("tool "+word+" "+v, 200) != "tool "+word+" "+v }
	}
	sorts(t, after("add"), `Qx7Zk4Wv KwABCDpvabc4z Kw1234pv5674z q7!Zk#4Wv$9 qZxKwPrTzXcV Qx7Zk/4Wv9P+q2==`,
		names+` k3j9x2m8q1w5 Sunflower2031! Qx7Lanterns4all ctrlCtxFn`)
	sorts(t, after("-p"), `Qx7Zk4Wv k3j9x2m8q1w5 K3J9X2M8Q1W5 Sunflower2031! Qx7Lanterns4all qZxKwPortalZx`,
		names+` billing2027 Billing2027 sunflower2031! qzxkwprt7 billing2api3`)
	sorts(t, after("to"), `Qx7Zk4Wv`, `k3j9x2m8q1w5`)
	sorts(t, after("--name"), `Qx7Zk4Wv`, `k3j9x2m8q1w5 `+strings.Repeat("Qx", 10)+strings.Repeat("!Zk", 16))
}

func TestHowManyGeneratedPasswordsAreMissed(t *testing.T) {
	for pattern, most := range map[string]int{"tool -p {a12}": 20, "tool -p{a16}": 10, "tool add app {a12}": 40, "tool add app {a20}": 20} {
		random, missed := rand.New(rand.NewPCG(9, 10)), 0
		for range 1000 {
			if text, _ := madeUp(random, pattern); !strings.Contains(Line(text, 200), Mark) {
				missed++
			}
		}
		if t.Logf("%s: %d of 1000 missed", pattern, missed); missed > most {
			t.Fail()
		}
	}
}
