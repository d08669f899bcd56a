package mask

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// madeUp fills a pattern, so that no key-shaped string is committed: {a20} is twenty
// letters and digits, {l20} lower-case letters, {h20} hex, {U20} capitals, {d20} digits.
func madeUp(random *rand.Rand, pattern string) (text string, pieces []string) {
	const lower, digits = "abcdefghijklmnopqrstuvwxyz", "0123456789"
	alphabets := map[byte]string{'a': lower + strings.ToUpper(lower) + digits, 'l': lower,
		'h': "abcdef" + digits, 'U': strings.ToUpper(lower), 'd': digits}
	for {
		before, rest, found := strings.Cut(pattern, "{")
		text += before
		if !found {
			return text, pieces
		}
		piece := make([]byte, 10*(rest[1]-'0')+rest[2]-'0')
		for i := range piece {
			piece[i] = alphabets[rest[0]][random.IntN(len(alphabets[rest[0]]))]
		}
		text, pieces, pattern = text+string(piece), append(pieces, string(piece)), rest[4:]
	}
}

// samples has, for each rule, the texts that it must mask and, after "!", one that it must not.
var samples = map[string][]string{
	"private key": {"-----BEGIN RSA PRIVATE" + " KEY-----\n{l40}\n{l40}\n-----END RSA PRIVATE KEY-----",
		"-----BEGIN PRIVATE" + " KEY----- {l40}", "!-----BEGIN PUBLIC KEY-----"},
	"age key": {"AGE-SECRET-KEY-1{U58}", "!AGE-SECRET-KEY-FILE"},
	"JWT":     {"eyJ{l20}.eyJ{l30}.{l40}", "!keyJar.properties"},

	"Anthropic, OpenAI, OpenRouter, DeepSeek": {"sk-ant-api03-{a40}-{a30}", "sk-proj-{l48}",
		`"\nsk-{h32}"`, "!sk-123-fix-the-billing-export", "!task-runner-configuration-file"},
	"Groq, xAI, Perplexity, Replicate, Hugging Face, NVIDIA": {"gsk_{l52}", "xai-{l80}",
		"pplx-{h48}", "r8_{l37}", "hf_{l34}", "nvapi-{l64}", "!hf_hub_download"},
	"LangSmith, Pinecone, Tavily": {"lsv2_pt_{h32}_{h10}", "pcsk_{l40}", "tvly-{l32}", "!tvly-docs"},
	"AWS":                         {"AKIA{U16}", "ASIA{U16}", "ABSK{l60}", "!ASIA_PACIFIC_REGION"},
	"Google":                      {"AIza{l35}", "ya29.{l60}", "GOCSPX-{l28}", "1//0{l40}", "!Aizawa"},
	"Azure":                       {"abc8Q~{l34}", "!faq~old"},
	"DigitalOcean, Fly, Netlify, Vercel, Heroku": {"dop_v1_{h64}", "fo1_{l43}", "nfp_{l36}", "vcp_{l40}", "HRKU-{l40}", "!api_v1_users"},
	"Vault, Terraform, Doppler, Pulumi, 1Password": {"hvs.{l24}", "{l14}.atlasv1.{l60}",
		"dp.pt.{l43}", "pul-{h40}", "ops_eyJ{l60}", "!udp.st.example"},
	"Supabase, PlanetScale, Databricks, Tailscale": {"sbp_{h40}", "pscale_tkn_{l32}",
		"dapi{h32}", "tskey-auth-{l12}-{l32}", "!dapifyTheRequestHandler"},
	"Sentry, Grafana, New Relic, Postman": {"sntrys_{l60}", "glsa_{l32}_{h08}", "NRAK-{U27}", "PMAK-{h24}-{h34}", "!glc_init"},
	"GitHub":                              {"ghp_{l36}", "ghs_{a36}", "github_pat_{l22}_{l59}", "!ghp_example"},
	"GitLab":                              {"glpat-{l20}", "glrt-{l20}", "!glpat-goes-here"},
	"Atlassian, Linear, Notion, Figma":    {"ATATT3{l90}", "lin_api_{l40}", "ntn_{l46}", "figd_{l40}", "!secret_scanning_push_protection"},
	"npm, PyPI, RubyGems, crates.io, NuGet, Docker": {"npm_{l36}", "pypi-{l70}", "rubygems_{h48}",
		"cio{l32}", "oy2{l43}", "dckr_pat_{l27}", "!npm_config_registry"},
	"Slack":                                {"xoxb-{d12}-{d12}-{l24}", "xapp-1-{U11}-{h40}", "!xoxo-hugs"},
	"Telegram":                             {"{d10}:AA{l33}", "!12345678:AAAA"},
	"Discord":                              {"M{l23}.{l06}.{l30}", "!Model.config.load"},
	"SendGrid, Mailgun, Mailchimp, Twilio": {"SG.{l22}.{l43}", "key-{h32}", "{h32}-us12", "SK{h32}", "!key-value-store"},
	"Stripe":                               {"sk_live_{l24}", "rk_test_{a24}", "whsec_{l32}", "!task_live_updates"},
	"Square, Shopify, Braintree":           {"sq0atp-{l22}", "EAAA{l60}", "shpat_{h32}", "access_token$production${l16}${h32}", "!shpat_example"},

	"webhook": {"https://hooks.slack.com/services/T{U08}/B{U08}/{l24}",
		"https://discord.com/api/webhooks/{d18}/{l68}", "!https://example.com/docs/webhooks"},
	"Authorization": {"Authorization: Bearer {h12}", `"authorization": "Basic {l20}"`,
		"!Authorization: Bearer $TOKEN", "!authorization: required"},
	"bearer": {"use bearer {h32}", "!the bearer of news"},
	"cookie": {"Cookie: sid={l20}; a=b", "!the cookie: too large"},
	"password in a URL": {"postgres://app:{l08}@db/x", "redis://:p@{l08}@db", "smtp://me@example.com:{l08}@localhost",
		"https://u:x{l08}/{l08}@db", "!http://localhost:3000/@alice", "!https://u:$PASS@db"},
	"key in a query": {"https://example.com/a?X-Amz-Signature={h64}", "https://example.com/a?q=Oslo&app_id={h32}",
		"/back?code=4/7{l20}&x=1", "https://example.com/#k=a{h31}",
		"!https://example.com/?key=name", "!https://example.com/?key=xxxxxxxxxxxxxxxxxx",
		"!https://example.com/?code=invalid_request_uri", "!https://example.com/?q=billingreconciliation",
		"!https://example.com/?traceId=" + strings.Repeat("4bf9", 8), "!https://example.com/?at=" + strings.Repeat("4bf9a", 8)},
	"key in a path": {"https://rpc.example.com/v3/a{h31}", "https://example.com/ical/private-a{h31}/basic.ics",
		"https://example.com/a-long-name-of-a-network/a{h39}/status.", "(wss://example.com/v2/A7{U02}b_Q{d03}x-{U05}z9{U04})",
		"!https://git.example.com/a/commit/" + strings.Repeat("4bf9a", 8), "!https://example.com/jobs/7403f1cd-61b9-4a2e-8c35-d4f08b7e9c02",
		"!https://example.com/How-To-Round-Totals-In-2027"},
	"cookie in a flag": {"curl -s -b 'sid={l20}' x", "!curl -b cookies.txt x"},
	"password in a DSN": {"app:{l08}@tcp(db:3306)/shop", "sqlplus scott/Q{l08}7@db:1521/orcl",
		"!golang:1.26-alpine3@sha256:abc", "!git@example.com:a/b"},
	"token as a URL's user":   {"https://{h40}@git.example.com/a", "!ssh://git@example.com/a"},
	"password without spaces": {"密码是7{l08}", "パスワードは Q{l08}7 です", "!密码是 required"},
	"password in a short flag": {"mysql -u root -p{l08}", "sshpass -p {l08} ssh", "docker login -u a -p {l08}", "redis-cli -a {l08}",
		"mysql -u root \\\n -p{l08}", "sqlcmd -U sa -P {l08}", "ldapsearch -x -w {l08}", "!mysql -p shop", "!mkdir -p login"},
	"password in a pipe":  {"echo {l08} | docker login --password-stdin", `echo "root:{l08}" | chpasswd`, "!echo $PASS | sudo -S ls"},
	"curl user in quotes": {`curl --user "me:{l04} {l04} {l05}" x`, "curl -u 'me:{l06} {l06}'", `!curl -u "me:$PASS" -d "a b" x`},
	"curl user":           {"curl -u me:{l08} x", "curl 'x?a=1&b=2' \\\n  -u me:{l08}", "!curl -u me:$PASS x"},
	"e-mail address": {"mail {l08}@example.com.", "ssh-keygen -C {l08}@example.com",
		"ssh is down, tell {l08}@example.com", "ssh a@b.example.com mail {l08}@example.com",
		"rsync failed, so tell {l08}@example.com", "!ssh deploy@build.example.com ls",
		"!ssh -t -p 22 -J a@jump.example.com deploy@build.example.com", "!scp -r dist deploy@build.example.com:site",
		"!ssh://deploy@build.example.com/a", "!copy it to deploy@build.example.com:/srv", "!git@example.com:a/b",
		"!example.com/mod@v1.2.3", "!pkg@1.2.3-beta.next", "!icon@2x.png", "!@scope/pkg"},
	"card number": {"card 4242 4242 " + "4242 4242.", "3782-822463" + "-10005", "55555555" + "55554444",
		"!PRs 4101 4102 4103 4107", "!order 4242 4242 4242 4243", "!at 1798175789000", "!20261225090008"},
}

func TestEveryRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, r := range rules() {
		secret, innocent := 0, 0
		for _, sample := range samples[r.name] {
			if text, ok := strings.CutPrefix(sample, "!"); ok {
				innocent++
				if Text(text, 500) != text {
					t.Errorf("%s: %q became %q", r.name, text, Text(text, 500))
				}
				continue
			}
			secret++
			text, pieces := madeUp(random, sample)
			got := Line(text, 500)
			for _, piece := range pieces {
				if strings.Contains(got, piece) {
					t.Errorf("%s: %q leaked from %q", r.name, got, sample)
				}
			}
			if r.apply(text) == text || !strings.Contains(got, Mark) {
				t.Errorf("%s does not match %q", r.name, sample)
			}
		}
		if secret == 0 || innocent == 0 {
			t.Errorf("%s needs samples that must and must not match", r.name)
		}
	}
}

func TestWhatPeopleNeedSurvives(t *testing.T) {
	for _, text := range []string{
		"da39a3ee5e6b4b0d3255bfef95601890afd80709", "7403f1cd-61b9-4a2e-8c35-d4f08b7e9c02", "ses_d54599358ffe0EWYr7kDTIOV3e",
		"https://git.example.com/Acme/Billing-API/pull/412#issuecomment-1234567",
		"feature/PROJ-1234-Add-OAuth2-For-S3", "TestParseV2Header404OnHTTP2Retry",
		"handleOAuth2CallbackForV3UsersIn2027", "~/.claude/projects/-home-dev--claude-worktrees-bridge-cse-01AbCd3Ef4Gh5Ij6Kl7Mn8Op/x.jsonl",
		"src/main/java/com/Acme/Billing/V2/InvoiceService3", "请求书を確認 👩‍💻",
	} {
		if got := Line(text, 200); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRandomStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, pattern := range []string{"{a32}", "{a13}/{a12}+{a13}"} {
		missed := 0
		for range 1000 {
			if text, _ := madeUp(random, pattern); !strings.Contains(Line(text, 200), Mark) {
				missed++
			}
		}
		if t.Logf("%s: %d of 1000 missed", pattern, missed); missed > 40 {
			t.Fail()
		}
	}
}

func TestASecretAcrossTheCutOrSplitByTheInvisible(t *testing.T) {
	key, pieces := madeUp(rand.New(rand.NewPCG(5, 6)), "ghp_{l36}")
	var texts []string
	for lead := range 2 * (200 + reach) {
		texts = append(texts, strings.Repeat("a ", lead/2)+key, strings.Repeat(" ", lead)+key+" end")
	}
	for _, invisible := range []string{"\u200b", "\u200d", "\u202e", "\x1b[31m", "\x1b]0;x\a", "\x00", "\u00ad"} {
		texts = append(texts, key[:2]+invisible+key[2:])
	}
	for _, text := range texts {
		if got := Line(text, 200); strings.Contains(got, pieces[0][:3]) {
			t.Fatalf("leaked: %q", got)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a\x1b[1mb\u202e\xff\nPASSWORD='x", uint8(10))
	f.Add("Authorization: \"", uint8(200))
	f.Fuzz(func(t *testing.T, text string, n uint8) {
		limit := int(n) + 2
		got := Line(text, limit)
		if !utf8.ValidString(got) || utf8.RuneCountInString(got) > limit || strings.ContainsFunc(got, func(r rune) bool {
			return unicode.In(r, unicode.Cc, unicode.Bidi_Control)
		}) {
			t.Fatalf("got %q", got)
		}
	})
}

// Text beyond the reach is dropped before masking, and half a card number is no longer known as one.
func TestNoPartOfACardNumberIsLeftAtTheCut(t *testing.T) {
	for lead := range 30 {
		text := strings.Repeat(" ", 200+reach-lead) + "card 4242 4242 " + "4242 4242 end"
		if got := Line(text, 200); strings.Contains(got, "4242") {
			t.Fatalf("leaked: %q", got)
		}
	}
}

func TestWhatCouldDriveATerminalIsRemoved(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[1;31mb": "ab", "a\u009b1mb": "ab", "a\x1b(Bb": "ab", "a\x1b7b": "ab", "a\x1b]0;title\ab": "ab", "a\x1b]b": "ab",
		"a\x1b": "a", "a\x1b[1": "a", "a\x1b!b": "a!b", "a\x1bé": "aé", "a\x1b[1é": "aé", "a\x1b[1\nb": "a\nb", "a\x01b": "ab",
		"é\u2028b\u2029c": "é\nb\nc", "é\n\tb": "é\n\tb", "é\u202eb": "éb", "a\u200db": "ab", "é\u200cb": "é\u200cb", "❤\ufe0f": "❤\ufe0f",
	} {
		if got := Text(text, 50); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestALineIsShortenedBetweenWords(t *testing.T) {
	long := strings.Repeat("x", 400)
	for text, want := range map[string]string{
		"a  b": "a b", "a\nb": "a b", "a\tb": "a b", " a": "a", "exactly twenty chars": "exactly twenty chars",
		"äöü äöü äöü äöü äöü":       "äöü äöü äöü äöü äöü",
		"round the totals, half up": "round the totals…", "a " + long[:30]: "a " + long[:17] + "…",
		"a " + long: "a…", "a\n" + long: "a…", "aé" + long: "a…", strings.Repeat("word ", 100): "word word word…",
		"a " + strings.Repeat("\x00", 300<<10) + "b": "a…",
	} {
		if got := Line(text, 20); got != want {
			t.Errorf("%.30q became %q", text, got)
		}
	}
}
