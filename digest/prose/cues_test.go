package prose

import (
	"os"
	"regexp"
	"testing"
)

// cueSamples has for each cue a sentence that has it, and a look-alike that does not.
var cueSamples = map[cue][2]string{
	offer:         {"Would you like a test?", "I wonder what you would like."},
	condition:     {"If you'd like, a test.", "If it fails, a test."},
	ability:       {"Then I can add it.", "The CI can add it."},
	letMeKnow:     {"Let me know if so.", "Let me check if so."},
	wish:          {"You may prefer tabs.", "It is unwanted."},
	invitation:    {"Just say the word.", "The tests are happy to pass."},
	request:       {"Please attach the log.", "That should please them."},
	retry:         {"Re-run the job.", "It will retry twice."},
	act:           {"Restart the server.", "It needs no restart."},
	followUp:      {"It works now.", "Now it works."},
	optional:      {"Do it whenever.", "Do it when done."},
	deciding:      {"Is that right?", "Why is that?"},
	addressed:     {"Did you mean staging?", "Did it mean staging?"},
	personal:      {"Or keep it?", "Keep it?"},
	interrogative: {"Which one:", "The one which:"},
	openQuestions: {"Open questions", "Questionable code"},
	courtesy:      {"Anything else?", "Nothing else changed."},
	service:       {"Should I go on?", "Should it go on?"},
	why:           {"Why so?", "That is why."},
	answer:        {"No, it is not.", "There is no cache."},
	stub:          {"All done!", "All done but the docs."},
	leadIn:        {"Here's the plan.", "The bug is here."},
	dangling:      {"Then run:", "Then run the tests:"},
	extra:         {"Docs as well?", "Docs?"},
	goAhead:       {"Shall I go ahead?", "Shall I go?"},
	diagnosis:     {"The root cause is a race.", "The root folder is empty."},
	choice:        {"Now, or should I wait?", "Now or never?"},
	handOver:      {"Shall I open a PR?", "Shall I open a port?"},
	delivered:     {"Fixed the clock.", "The clock must be fixed."},
	confirmation:  {"Does that look right?", "Does it look fast?"},
	unfinished:    {"Two are not done yet.", "Both are done."},
	leftOver:      {"Remaining work", "The remaining files are fine."},
	promise:       {"I'll merge it then.", "Say so if I'll be needed."},
	some:          {"Only that.", "That alone."},
	remain:        {"Two remain.", "Two remain unchanged."},
	failure:       {"The build is broken.", "A broken build is retried."},
	pastFailure:   {"The deploy failed.", "A failed deploy is retried."},
	gitFailure:    {"The push failed.", "Pushed, but it failed."},
	recovery:      {"It went through.", "It did not go through."},
	provisional:   {"That is all for now.", "It is now done."},
	standIn:       {"It is a placeholder.", "It has a place."},
	still:         {"It still is.", "It is distilled."},
	failures:      {"It has 3 failures.", "It is failsafe."},
	manual:        {"You'll need to run it.", "Users need to run it."},
	afterwards:    {"Once it lands.", "It runs once."},
	step:          {"Then, tag it.", "It has a tag."},
	openStatus:    {"Not started.", "It is not slow."},
	yourPart:      {"Do it on your side.", "It is a side effect."},
	obligation:    {"It has to go.", "It has gone."},
	necessity:     {"Run it yourself.", "Run it to see."},
	negation:      {"It isn't wired up.", "It is a knot."},
	yet:           {"It is not there yet.", "It is small yet fast."},
	gitWork:       {"It is not pushed.", "It is not built."},
	speaker:       {"I'm on it.", "It is on."},
	goingOn:       {"I began and will report.", "It will report."},
	fellShort:     {"That didn't help.", "That helped."},
	ownWork:       {"I did not.", "It did not."},
	gitStep:       {"You need to push.", "You need to migrate."},
	excuse:        {"It no longer fails.", "It takes longer."},
	thanks:        {"Great, thanks!", "It is thankless."},
	news:          {"I merged it.", "Merge it."},
	gitState:      {"All checks pass.", "It was Ann."},
	chooses:       {"Which is it?", "Is it so?"},
	backwards:     {"Shall I do that?", "Shall I add tests?"},
	instruction:   {"Fix the clock.", "The fix is in."},
	wrapCommand:   {"Wrap up", "Wrap text"},
	wrapUp:        {"Let's call it a day.", "Wrap up the call in a retry."},
}

func TestEveryCue(t *testing.T) {
	source, err := os.ReadFile("cues.go")
	if declared := regexp.MustCompile(`\w+ +cue = `).FindAll(source, -1); err != nil || len(declared) != len(cueSamples) {
		t.Fatalf("%d cues have %d samples (%v)", len(declared), len(cueSamples), err)
	}
	for c, sample := range cueSamples {
		if !c.in(normal(sample[0])) || c.in(normal(sample[1])) {
			t.Errorf("a cue must be in %q and not in %q", sample[0], sample[1])
		}
		// A phrase with a capital, a hyphen or a full stop could never be met in a sentence.
		for _, phrases := range c.phrases() {
			for _, p := range phrases {
				if !c.in(normal(p.words + ".")) {
					t.Errorf("nothing can match %q", p.words)
				}
			}
		}
	}
}

func TestOtherLanguages(t *testing.T) {
	for _, messages := range [][3]string{ // one that asks, one that offers, one that does neither
		{"请告诉我要用哪个数据库。", "已完成。如果需要，我可以再加测试。", "测试已通过。"},
		{"どちらのデータベースを使いますか？", "修正しました。必要であればテストを追加できます。", "テストは通りました。"},
		{"어느 데이터베이스인지 알려주세요.", "수정했습니다. 원하시면 테스트도 추가해 드릴게요.", "테스트가 통과했습니다."},
		{"Me diga qual banco usar.", "Corrigido. Se quiser, posso adicionar um teste.", "Os testes passam."},
		{"Dime qué base de datos usar.", "Corregido. Si quieres, puedo añadir una prueba.", "Las pruebas pasan."},
		{"Dis-moi quelle base utiliser.", "Corrigé. Si tu veux, je peux ajouter un test.", "Les tests passent."},
		{"Sag mir, welche Datenbank gilt.", "Behoben. Wenn du willst, kann ich einen Test schreiben.", "Die Tests laufen."},
	} {
		for i, message := range messages {
			c := Parse(message).Closing()
			if (len(c.Questions) > 0) != (i < 2) || c.Optional != (i == 1) {
				t.Errorf("%s: got %+v", message, c)
			}
		}
	}
}
