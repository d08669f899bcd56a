package evidence

import (
	"path"
	"strings"

	"sweep/digest/event"
)

// aimWords say what a command is for. They count in its program's name and in its first operands.
// No failure depends on them to be seen: they only say which later success makes up for it.
var aimWords = [...]struct {
	aim   event.Aim
	words string
}{
	{event.Migrating, "migrate|migration|migrations|alembic|flyway|liquibase|supabase|dbmate"},
	{event.Testing, "test|tests|pytest|unittest|jest|vitest|mocha|rspec|phpunit|ctest|nextest|tox|playwright|cypress|e2e|spec|check|ci|verify"},
	{event.Building, "build|compile|package|xcodebuild|tsc|typecheck|mypy|pyright|vet|lint|eslint|clippy|ruff|rubocop"},
	{event.Deploying, "deploy|release|publish|apply|upgrade|upload|rollout|push|pulumi|ansible|vercel"},
}

// codeHostAims are the like for gh and glab, by their verbs.
var codeHostAims = map[string]event.Aim{
	"pr checks": event.CheckingCI, "run watch": event.CheckingCI, "run view": event.CheckingCI, "run list": event.CheckingCI,
	"ci status": event.CheckingCI, "ci view": event.CheckingCI, "release create": event.Deploying,
	"pr create": event.OpeningPR, "mr create": event.OpeningPR, "pr merge": event.MergingPR, "mr merge": event.MergingPR,
}

func (r *run) isOfCodeHost() bool { return r.Args[0] == "gh" || r.Args[0] == "glab" }

// verb returns the first operands, which say what git or a code host's program is to do.
func (r *run) verb(words int) string {
	return strings.Join(r.operands[:min(words, len(r.operands))], " ")
}

func (r *run) aim() event.Aim {
	switch {
	case r.isOfCodeHost() && codeHostAims[r.verb(2)] != "":
		return codeHostAims[r.verb(2)]
	case r.isOfCodeHost(), isOneOf(r.Args[0], "rm|mv|cp|mkdir|touch|chmod|ln|tee|curl|wget|kill|pkill|open|code"): // their operands are no verbs
		return event.AnyCommand
	case r.Args[0] == "git" && r.verb(1) == "push":
		return event.Pushing
	case r.Args[0] == "git":
		return event.UsingGit
	case r.Args[0] == "make" && len(r.operands) == 0:
		return event.Building
	}
	const maxOperands = 5 // as in "docker compose exec web rails test"
	for _, name := range append([]string{r.Args[0]}, r.operands[:min(maxOperands, len(r.operands))]...) {
		if aim := aimOfName(name); aim != "" {
			return aim
		}
	}
	return event.AnyCommand
}

func aimOfName(name string) event.Aim {
	if strings.ContainsAny(name, " \n") { // a script, or a message
		return ""
	}
	for word := range strings.FieldsFuncSeq(path.Base(name), func(c rune) bool { return strings.ContainsRune(":-_.", c) }) {
		for _, row := range aimWords {
			if isOneOf(word, row.words) {
				return row.aim
			}
		}
	}
	return ""
}
