package mask

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestSplitName(t *testing.T) {
	for _, name := range []string{"DB_API_KEY_2", "dbAPIKey2", "db.api-key.2", "--db-api-key2"} {
		if got := strings.Join(splitName(name), " "); got != "db api key 2" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestEveryTellingWordHasAStem(t *testing.T) {
	for _, words := range []map[string]bool{passwordWords, secretWords, weakWords} {
		for word := range words {
			if !hasStem(word) {
				t.Errorf("%q is never looked for", word)
			}
		}
	}
}

func TestAnyNameInAnyForm(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	names := []string{"DB_PASSWORD_PROD", "apiKey", "client-secret", "GITHUB_TOKEN_RO",
		"DB_PW", "spring.datasource.password", "PGPASSWORD", "STRIPE_KEY_2"}
	forms := []string{
		"N=V", "N: V", `"N": "V"`, `\"N\":\"V\"`, "'N' => 'V'", `env["N"] = "V"`, `const N: string = "V"`, `var N string = "V"`, "define('N', 'V');",
		`getenv("N", "V")`, `process.env.N || "V"`, "${N:-V}", "- name: N\n  value: V", `{"name": "N", "value": "V"}`, `<add key="N" value="V"/>`,
		"<N>V</N>", "<key>N</key><string>V</string>", "ENV N V", "N: |\n  V", "gh secret set N --body V", "| N | V |", "**N**: `V`", "N：V",
		"the N is V.", "my N is: V", "the N for the staging box is V", "set N to V", "use V as the N", "x --N V", `set_N("V")`,
	}
	for _, name := range names {
		for _, form := range forms {

			for _, value := range []string{"Q{l05}47{U05}", "7{h31}", "x{l07}#9"} {
				pattern := strings.NewReplacer("ENV", "ENV", "N", name, "V", value, "{", "\x01").Replace(form)
				text, pieces := madeUp(random, pattern)
				checkPieces(t, strings.ReplaceAll(text, "\x01", "{"), pieces)
			}
		}
	}
}

func checkPieces(t *testing.T, text string, pieces []string) {
	t.Helper()
	for _, got := range []string{Text(text, 500), Text(strings.Join(strings.Fields(text), " "), 500)} {
		if slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(got, piece) }) {
			t.Errorf("leaked: %q", got)
		}
	}
}

func TestAPlainWordIsMaskedWhereItIsAssigned(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, pattern := range []string{
		"DB_PASSWORD={l08}", "export API_KEY='{l08} {l08}'", `"client_secret": "{l08}"`, "password: {l08}", "x --token={l08}", "auth_token = 7{h20}",
		"**Password:** {l08}", "aws_secret_access_key = {l20}/7{l19}", "PGPASSWORD={d08}",
		"API_TOKEN={l12}.{l12}", "Server=db;Pwd={l08}", "USER=app PASS={l08}",
		"x --password {l08}", `x --api-key "{l08} {l08}"`, "ALTER USER a WITH PASSWORD '{l08}';", "IDENTIFIED BY '{l08}'", "<password>{l08}</password>",
		"define('DB_PASSWORD', '{l08}')", "the API key is 7{h31}", "credentials: admin / Q{l06}7",
		"the password is {d08}", "пароль: {l08}", "key: 7{h31}",
		"DB_PASSWORD=/7{l08}", "ALERT_SECRET=https://example.com/{l12}", "DB_PASSWORD_USER=7{h31}",
		"client_secret: {l09}", "apiKey: q{U02}z{U03}k{U02}", `connect "Shop" password "q{l06} q{l06} q{l06}"`,
		`auth=("admin", "Q{U03}47{l03}x")`, "API key (prod): 7{h31}", `variable "db_password" ( default = "Q{U03}47{l03}x"`,
	} {
		text, pieces := madeUp(random, pattern)
		checkPieces(t, text, pieces)
	}
}

func TestTalkAboutSecretsSurvives(t *testing.T) {
	for _, text := range []string{
		"pwd: osc7", "max_tokens=4096", "token: string", "token := next()", "GITHUB_TOKEN=${{ secrets.X }}", "sort_key=name", "password = cfg.Password",
		"if token == other", "the password is wrong", "x --password-stdin y", "the --token flag",
		"--- PASS: TestExport2Csv (0.01s)", "all tests pass: 412/412",
		"TOKEN_URL=https://example.com/oauth2", "PASSWORD_MIN_LENGTH=12",
		"the password is hashed with argon2id", "the token is sha256", "see token.go:412",
		"Rename API_KEY_NAME to KEY_NAME", `["password", "email"]`, "session 7403f1cd-61b9-4a2e-8c35-d4f08b7e9c02", "fix(auth): refresh early",
		"the token is 128k", "Read DB_PASSWORD from the environment", "9fceb02 is the token refresh fix", "SECRET_FILE=/run/secrets/db",
		"the passphrase is stored somewhere safe", "the password is only used when they ask",
		"the password is wrong every time", "the passphrase is kept in the vault",
		"the password field accepts long values", "the token is valid until next week", `password "too short" shows`,
		"kubectl delete secret stripe-webhook-v2", "apiKey: userKey", "api_key: SecretStr", "refresh_token: expires too early", "token: current",
		`password "must be longer"`, "the token comes from OAuth2Client", "the password fix is in 9fceb02d",
	} {
		if got := Text(text, 500); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestASecretOfSeveralWordsIsMaskedWhole(t *testing.T) {
	const groups, phrase = "bcdf ghjk lmnp qrst", "purple walnut ladder violin"
	for text, want := range map[string]string{
		"SMTP_PASS=" + groups + " make mail":              "SMTP_PASS=# make mail",
		"the app password is " + groups + ", thanks":      "the app password is #, thanks",
		"app password " + groups:                          "app password #",
		"API_TOKEN=" + groups:                             "API_TOKEN=#",
		"password: " + phrase + "\nuser: app":             "password: #\nuser: app",
		"password: " + phrase + " user: app":              "password: # user: app",
		"WIFI_PASSWORD=purple walnut":                     "WIFI_PASSWORD=#",
		"the passphrase is " + phrase + " and it expires": "the passphrase is # and it expires",
		"the passphrase is purple walnut ladder. Use it":  "the passphrase is #. Use it",
		"passphrase: open the garden gate":                "passphrase: #",
		"seed phrase: " + phrase + " " + phrase:           "seed phrase: #",
		`the password is "purple walnut" there`:           `the password is "#" there`,

		"PGPASSWORD=walnut psql shop":           "PGPASSWORD=# psql shop",
		"PGPASSWORD=walnut pgcli -h db":         "PGPASSWORD=# pgcli -h db",
		"DB_PASSWORD=walnut deploy.sh":          "DB_PASSWORD=# deploy.sh",
		"tool --password walnut migrate up":     "tool --password # migrate up",
		"password: walnut is what I tried":      "password: # is what I tried",
		"password: Qx7" + "Zk4Wv9 worked today": "password: # worked today",
		"API_TOKEN=walnut worked today":         "API_TOKEN=# worked today",
	} {
		if got := strings.ReplaceAll(Text(text, 500), Mark, "#"); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

// In each text, what stands between « and » is a secret, and all else is not.
func TestWhereASecretEnds(t *testing.T) {
	secret := regexp.MustCompile(`«.*?»`)
	for marked := range strings.Lines(`KEY_PROD=«walnut»
SECRET_ID=«walnut»
TOKEN_ID=walnut
API_VERSION=walnut
app_name_KEYS=walnut
API_TOKEN: «Walnut»
API_TOKEN = «walnut»
token=«walnut»
token = walnut
token:walnut
token="«walnut»"
token = "«purple walnut»"
token: "purple walnut"
token: «123456789»
token=12345
token: «walnut2ladder_and_some_more»
token: aVeryLongNameOfAVariableInCode
token: qzxk
apiKey: QZXKWPRT
apiKey = qZxKwPrT
client_secret = walnut
--token=«load(x»)
token=load(x)
API_TOKEN=«load(x»)
API_TOKEN = load(x)
password: «load(x»)
token: load(x)
token = "«load(x)»"
token: «wal.nut7#»
API_TOKEN = *walnut
API_TOKEN==walnut
API_TOKEN=ab
API_TOKEN=null
API_TOKEN=./key
API_TOKEN=API_TOKEN
password=«walnut»"more
password: " and more
pass=«walnut»
pass=12345
pass = "«walnut»"
pass = walnut
pass = "purple walnut"
pass: "walnut"
pass «walnut7»
pass wal-nut7
pass "walnut"
--db-pass «walnut»
--pass walnut
dbPass walnut
db_pass: «walnut»
key «walnut7ladder8violin»
key walnut7
key Qx7Lantern4all
login me «Qx7Zk4Wv9»
token a b c d e f 9c1f07bed4a2d4a2d4a2d4a2d4a2
use «walnut7» as the password for it
use «walnut7» as the password and go
use walnut7 as the password hint
use walnut as the password
use walnut7 as the key
identified by walnut
--token "«walnut»"
--token walnut
--token «walnutladder»
--password --verbose
--password abc
--password <value>
--password none
--password ./file
--password, walnut
<password>walnut
password>walnut</b>
<password walnut</b>
password «123456»
password 12345
token "walnut"
password "«walnut»"
("PASSWORD", "OTHER")
secret «walnut7»
token «stripe-hook-v2»
secret is «stripe-hook-v2»
password: «purple walnut» host=db
password: «purple» walnut/x
password: «purple make»
the password is: «purple walnut ladder violin»
set the password to «purple walnut ladder violin»
the mnemonic is «purple walnut ladder»
the passphrase is «red walnut ladder»
the passphrase is only walnut ladder
the pass is purple walnut ladder violin
the password is «bcdf ghjk lmnp qrst» too
password "reset link"
password purple walnut ladder violin
API_TOKEN=«bcdf» ghjk lmnp longer
API_TOKEN=«bcdf» ghjk lmnp with
API_TOKEN=«bcd» ghj lmn qrs
API_TOKEN=«bcdfghjkl» ghjklmnpq lmnpqrstv qrstvwxzb
API_TOKEN=«with» ghjk lmnp qrst
Authorization: «walnut7»
Authorization: well-known
Authorization: Basic «walnut»
Authorization: «walnutladderviolin»
Authorization: Bearer token
app:«walnut»@/shop
app:$PASSWORD@tcp(db)
https://example.com/?X-Signature=«walnutladderviolin»
`) {
		marked = strings.TrimSpace(marked)
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		if got := Text(text, 500); got != secret.ReplaceAllLiteralString(marked, Mark) {
			t.Errorf("%s became %s", marked, got)
		}
	}
}
