package mask

import (
	"regexp"
	"strings"
	"sync"
)

// A rule masks one kind of secret: the last group of its pattern, or the whole
// match if it has none. The pattern is compiled only when a keyword occurs.
type rule struct {
	name     string
	keywords []string // lower case
	needs    trait
	pattern  func() *regexp.Regexp
	innocent func(groups []string) bool
}

func newRule(name, keywords, pattern string, innocent func([]string) bool) rule {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return rule{name: name, keywords: strings.Split(keywords, ","), pattern: compile, innocent: innocent}
}

func (r rule) onlyWith(t trait) rule {
	r.needs |= t
	return r
}

func (r rule) apply(s string) string {
	var b strings.Builder
	done := 0
	for _, m := range r.pattern().FindAllStringSubmatchIndex(s, -1) {
		groups := make([]string, len(m)/2)
		for i := range groups {
			groups[i] = s[max(0, m[2*i]):max(0, m[2*i+1])]
		}
		if r.innocent == nil || !r.innocent(groups) {
			b.WriteString(s[done:m[len(m)-2]] + Mark)
			done = m[len(m)-1]
		}
	}
	return b.String() + s[done:]
}

const (
	// start is where a token can start: not within a word, unless after an escape such as \n or %20.
	start = `(?:^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})`
	// arguments are those of one command, which may go on over several lines.
	arguments = `(?:[^\n|;&]|\\\n)*?`
	curl      = `\bcurl\b(?:[^\n|]|\\\n)*?\s`
	// login is what stands before the user@host of a remote login or copy.
	login = `\b(?:(?:ssh|sftp|mosh|ssh-copy-id)(?: +-\S+(?: +[^\s-]\S*)?)* +(?:into |to )?["']?|(?:scp|rsync)(?: +[^\s,@|;&]+)*? +["']?|(?:ssh|sftp)://)`
	// value is a quoted string or a word.
	value = `(\\?"[^"\n]+"?|'[^'\n]+'?|[^\s"'` + "`" + `]+)`
)

func token(name, keywords, pattern string) rule {
	return newRule(name, keywords, start+"("+pattern+")", isWords).onlyWith(longWord)
}

var rules = sync.OnceValue(func() []rule {
	return []rule{
		newRule("private key", "private key", `-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|$)`, nil),
		token("age key", "age-secret-key-", `AGE-SECRET-KEY-1[0-9A-Z]{20,}`),
		token("JWT", "eyj", `eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?`),

		token("Anthropic, OpenAI, OpenRouter, DeepSeek", "sk-", `sk-[\w-]{20,}`),
		token("Groq, xAI, Perplexity, Replicate, Hugging Face, NVIDIA", "gsk_,xai-,pplx-,r8_,hf_,nvapi-",
			`(?:gsk_|xai-|pplx-|r8_|hf_)[A-Za-z0-9]{24,}|nvapi-[\w-]{30,}`),
		token("LangSmith, Pinecone, Tavily", "lsv2_,pcsk_,tvly-", `(?:lsv2_|pcsk_|tvly-)[\w-]{24,}`),

		token("AWS", "akia,asia,abia,acca,absk", `(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}|ABSK[A-Za-z0-9+/=]{40,}`),
		token("Google", "aiza,ya29.,gocspx-,1//0", `AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1//0[\w-]{30,}`),
		token("Azure", "q~", `[\w~.-]{3}\dQ~[\w~.-]{30,}`),
		token("DigitalOcean, Fly, Netlify, Vercel, Heroku", "_v1_,fo1_,fm1,fm2_,nfp_,vcp_,hrku-",
			`do[opr]_v1_[a-f0-9]{40,}|(?:fo1_|fm1[ar]_|fm2_|nfp_|vcp_|HRKU-)[\w+/=-]{24,}`),
		token("Vault, Terraform, Doppler, Pulumi, 1Password", "hvs.,hvb.,.atlasv1.,dp.,pul-,ops_eyj",
			`hv[sb]\.[\w-]{20,}|\w{14}\.atlasv1\.[\w=-]{40,}|dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}|pul-[a-f0-9]{40}|ops_eyJ[\w+/=-]{20,}`),
		token("Supabase, PlanetScale, Databricks, Tailscale", "sbp_,sb_secret_,pscale_,dapi,tskey-",
			`(?:sbp_|sb_secret_|pscale_(?:tkn|pw|oauth)_|tskey-)[\w-]{20,}|dapi[a-f0-9]{32}`),
		token("Sentry, Grafana, New Relic, Postman", "sntry,glsa_,glc_,nrak-,pmak-", `(?:sntry[su]_|glsa_|glc_|NRAK-|PMAK-)[\w+/=-]{24,}`),

		token("GitHub", "ghp_,gho_,ghu_,ghs_,ghr_,github_pat_", `gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}`),
		token("GitLab", "glpat-,gldt-,glrt-,glptt-,gloas-,glcbt-", `gl(?:pat|dt|rt|ptt|oas|cbt)-[\w-]{20,}(?:\.[\w.]*\w)?`),
		token("Atlassian, Linear, Notion, Figma", "atatt,atbb,atctt,lin_api_,ntn_,secret_,figd_",
			`(?:ATATT|ATCTT|ATBB)[\w=-]{24,}|(?:lin_api_|ntn_|secret_)[A-Za-z0-9]{32,}|figd_[\w-]{30,}`),

		token("npm, PyPI, RubyGems, crates.io, NuGet, Docker", "npm_,pypi-,rubygems_,cio,oy2,dckr_",
			`npm_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|rubygems_[a-f0-9]{40,}|cio[A-Za-z0-9]{32}\b|oy2[a-z0-9]{43}|dckr_[po]at_[\w-]{20,}`),

		token("Slack", "xox,xapp-", `(?:xox[a-z](?:\.xox[a-z])?|xapp)-[\w-]{10,}`),
		newRule("Telegram", ":aa", `\d{6,12}:AA[\w-]{30,}`, nil),
		token("Discord", ".", `[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}`).onlyWith(hugeWord),
		token("SendGrid, Mailgun, Mailchimp, Twilio", "sg.,key-,-us,sk",
			`SG\.[\w-]{16,}\.[\w-]{16,}|key-[a-f0-9]{32}|[a-f0-9]{32}-us\d{1,2}|SK[a-f0-9]{32}`),

		token("Stripe", "_live_,_test_,whsec_", `[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{20,}`),
		token("Square, Shopify, Braintree", "sq0,eaaa,shp,access_token$",
			`sq0(?:atp|csp)-[\w-]{20,}|EAAA[\w-]{40,}|shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}|access_token\$\w+\$\w+\$\w+`),

		newRule("webhook", "hooks.,webhook",
			`(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|webhook\.office\.com|office\.com/webhook|hooks\.zapier\.com/hooks)/([\w/@.%=?&-]{8,})`, nil),
		newRule("Authorization", "authorization",
			`(?i)authorization\\?["']?\s*[:=,]\s*\\?["']?((?:bearer|basic|token|digest|bot|apikey|api-key) +)?([\w+/=.~:-]{4,})`, isPlainAuthorization),
		newRule("bearer", "bearer ", `(?i)\bbearer +([\w+/=.~-]{16,})`, isWords),
		newRule("cookie", "cookie:", `(?i)\bcookie: *([\w.-]+=[^"'\n]{8,})`, nil),
		newRule("cookie in a flag", "curl", curl+`(?:-b ?|--cookie[ =])["']?([\w.-]+=[^"'\n]{8,})`, nil),
		newRule("password in a URL", "://", `://[^\s/:"']*:([^\s/"']+|[^\s@"'/\d][^\s@"']*)@[\w\[]`, isPlaceholder),
		newRule("password in a DSN", "@", `(?:^|[\s"'=(:`+"`"+`])[\w.-]+[:/]([^\s/"':@][^\s/"']{5,})@(?:tcp\(|unix\(|/|[\w.-]+[:/(])`, isPlainDSN),
		newRule("token as a URL's user", "://", `://([\w.-]{20,}):?(?:x-oauth-basic)?@`, isWords),
		newRule("key in a query", "=", `[?&#]([\w.-]+)=([\w%+/=.~-]{16,})`, isPlainParameter).onlyWith(longWord),
		newRule("key in a path", "://",
			`://([^\s"'<>?#]*?)/((?:[a-z]+[_-])?[0-9a-f]{24,}|[a-z\d_-]{0,8}[A-Z][\w-]{15,})(?:[/?#\s"'<>)`+"`"+`,]|\.\s|\.?$)`,
			isPlainSegment).onlyWith(longWord),
		newRule("password in a short flag", "mysql,mariadb,sshpass,login,redis-cli,mongo,sqlcmd,ldap,zip",
			`(?:\b(?:mysql\w*|mariadb)\b`+arguments+` -p|\b(?:sshpass|(?:docker|podman|helm registry|az|oc) login|mongo\w*)\b`+arguments+` -p ?|`+
				`\bredis-cli\b`+arguments+` -a |\b(?:sqlcmd|(?:un)?zip)\b`+arguments+` -P ?|\bldap\w+`+arguments+` -w )`+value, isPlaceholder),
		newRule("password in a pipe", "-stdin,passwd,secret ,sudo -s",
			`\b(?:echo|printf)(?: -n| '%s')? `+value+` *\|[^\n|;&]*?(?:-stdin|passwd|secret (?:set|put|create)|sudo -S)`, isPlaceholder),
		newRule("curl user in quotes", "curl", curl+`(?:-u ?|--user[ =])["'][^\s:"']*:([^\n"']+)`, isPlaceholder),
		newRule("curl user", "curl", curl+`(?:-u ?|--user[ =])["']?[^\s:"']*:([^\s"']+)`, isPlaceholder),
		newRule("password without spaces", "密码,密碼,密钥,令牌,パスワード,トークン,비밀번호,토큰", `(?:密码|密碼|密钥|令牌|パスワード|トークン|비밀번호|토큰)[\s是为は는은:：=「]*([!-~]{6,})`, isNotValue),

		newRule("e-mail address", "@", `(`+login+`)?([\w.%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,})\b(?::[/~])?`, isNotMail),
		newRule("card number", "",
			`(?:^|[^\w.#/-])([2-6]\d{12,18}|[2-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{4,5})\b`, isNotCard).onlyWith(manyDigits),
	}
})
