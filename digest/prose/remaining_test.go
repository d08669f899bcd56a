package prose

import (
	"strings"
	"testing"
)

func TestWhatAMessageSaysIsLeft(t *testing.T) {
	const same, explains = "=", "\n\nOne.\n\nTwo.\n\nThree.\n\nFour.\n\n"
	for message, want := range map[string]Remainder{
		"I migrated 2 of the 5 endpoints.":                                                      {Sentence: same},
		"Merged.\n\n## Remaining\n\n- Tag it\n- Tell the team":                                  {Sentence: "Remaining: Tag it; Tell the team"},
		"Pushed. I'll merge it when CI is green.":                                               {Sentence: "I'll merge it when CI is green."},
		"Pushed. You'll need to rotate the key.":                                                {Sentence: "You'll need to rotate the key."},
		"After this lands, run:\n\n```\nmake migrate\n```":                                      {Sentence: "After this lands, run: `make migrate`"},
		"Restart your shell to pick it up.":                                                     {Sentence: same},
		"Phase 1 of 3 is finished.":                                                             {Sentence: same},
		"The worker now fails gracefully.":                                                      {},
		"Three modules remain.":                                                                 {Sentence: same},
		"Two tests still fail. The docs are not done yet.":                                      {Sentence: "Two tests still fail.", Failure: OtherFailure},
		"I couldn't reach the registry.":                                                        {Sentence: same, Failure: OtherFailure},
		"Die Migration ist noch nicht fertig.":                                                  {Sentence: same},
		"The push was rejected.":                                                                {Sentence: same, Failure: GitFailure},
		"The push failed. The docs are not done yet.":                                           {Sentence: "The push failed.", Failure: GitFailure},
		"The commit failed. The push failed.":                                                   {Sentence: "The push failed.", Failure: GitFailure},
		"Two tests still fail. The push failed.":                                                {Sentence: "Two tests still fail.", Failure: OtherFailure},
		"The export just returns 501 for now.":                                                  {Sentence: same},
		"The export isn't wired up yet.":                                                        {Sentence: same},
		"Restart the app for it to take effect.":                                                {Sentence: same},
		"I've started two reviewers and will sum up what they find.":                            {Sentence: same},
		"The new index didn't help.":                                                            {Sentence: same, Failure: OtherFailure},
		"I couldn't install it, so do that, otherwise CI rejects it.":                           {Sentence: same, Failure: OtherFailure},
		"It is cached, otherwise the build fails.":                                              {},
		"Blocked users get no mail.":                                                            {},
		"I skipped the docs. I left out the tests.":                                             {Sentence: "I left out the tests."},
		"The export is a stub." + explains + "All done.":                                        {Sentence: "The export is a stub."},
		"The export is a stub." + strings.Repeat(explains, 600):                                 {Sentence: "The export is a stub."},
		"Done." + explains + "The old path is a stub." + explains:                               {},
		"Done." + explains + "- I skipped the cache" + explains:                                 {},
		"Done." + explains + "I moved 2 of the 5 files." + explains:                             {Sentence: "I moved 2 of the 5 files."},
		"Done." + explains + "Only 2 of the 5 files are done." + explains:                       {},
		"Three modules remain." + explains:                                                      {},
		"- I'll merge it":                                                                       {},
		"Remaining: the docs":                                                                   {Sentence: same},
		"Manual steps are logged.":                                                              {},
		"## Why the build fails":                                                                {},
		"3 remain.":                                                                             {Sentence: same},
		"The settings remain.":                                                                  {},
		"Of all the many old flags that we have ever had, two remain.":                          {},
		"It is a part of it.":                                                                   {},
		"Remaining:":                                                                            {Sentence: same},
		"Remaining:\n\n- Nothing but the tag and the notes":                                     {Sentence: "Remaining: Nothing but the tag and the notes"},
		"Remaining:\n\nThe tag.\n\n- A note":                                                    {Sentence: "Remaining: The tag."},
		"Remaining:\n\n- The tag\n\nAll else is in.":                                            {Sentence: "Remaining: The tag"},
		"The invoices are not done.":                                                            {Sentence: same},
		"- invoices: not started":                                                               {Sentence: "invoices: not started"},
		"| Part | Status |\n|---|---|\n| users | done |\n| invoices | **not started** |":        {Sentence: "invoices: not started"},
		"| State | Means |\n|---|---|\n| todo | new |":                                          {},
		"On your side, the key has to go into the settings.":                                    {Sentence: same},
		"It isn't pushed yet.":                                                                  {},
		"Run `make demo` to see it.":                                                            {},
		"The job retries and will stop after three attempts.":                                   {},
		"The upload failed whenever a name had a space.":                                        {},
		"One.\n\nTwo.\n\n- The old path is not finished\n\nFour.\n\nFive.\n\nSix.\n\nAll done.": {},
		"One.\n\nTwo.\n\nI skipped the docs.\n\nFour.\n\nFive.\n\nSix.\n\nAll done.":            {Sentence: "I skipped the docs."},
		"The limit is 50 for now.":                                                              {},
		"The push was rejected, so I rebased and pushed again.":                                 {},
		"The guide covers:\n\n- What to do when the build fails":                                {},
		"I migrated 5 of the 5 endpoints.":                                                      {},
		"Committed. You'll need to push it.":                                                    {},
		"Merged.\n\nRemaining:\n\n- Nothing":                                                    {},
		"One test still fails, which is unrelated.":                                             {},
		"If the build fails, you need to clear the cache.":                                      {},
		"With both flags it will still be failing.":                                             {},
		"Problem: the importer, once moved, couldn't read its file.":                            {},
		"Is it still failing?":                                                                  {},
		"Done.\n\n```\nbuild failed\n```":                                                       {},
		"Pushed. Say the word and I'll backport it.":                                            {},
		"I'll explain.\n\nOne.\n\nTwo.\n\nThree.\n\nAll done.":                                  {},
	} {
		if want.Sentence == same {
			want.Sentence = message
		}
		if got := Parse(message).Remaining(); got != want {
			t.Errorf("%q: got %+v", message, got)
		}
	}
}

func TestSmallTalk(t *testing.T) {
	for text, want := range map[string]string{
		"yes, go ahead": "assent", "1.": "assent", "Thanks a lot!": "thanks", "merged it": "news", "commit and push": "chore", "hi": "chore",
		"the build fails": "", "/commit": "", "is it done?": "", "thanks, now add the tax": "", "push the limit to 50": "",
		strings.Repeat("ok ", 30): "", "vas-y": "assent", "that's it": "assent", "500": "", "thanks, go ahead": "assent", "thanks?": "",
		"merged?": "", "I merged the wrong one": "", "it helps": "", "thanks, helpful": "thanks",
	} {
		got := ""
		switch {
		case IsThanks(text):
			got = "thanks"
		case IsAssent(text):
			got = "assent"
		case IsNews(text):
			got = "news"
		case IsChore(text):
			got = "chore"
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
		if IsChore(text) != (want != "") {
			t.Errorf("%q: all small talk, and nothing else, is a chore", text)
		}
	}
}

func TestARequestThatOnlyPoints(t *testing.T) {
	for line, want := range map[string]bool{
		"fix these": true, "see api#12": true, "see https://example.com": true, "/init": true, "yes": true,
		"": false, "Refactor": false, "/fix the tax": false, "fix this and round the invoice totals": false,
	} {
		if IsPointer(line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}

func TestAReplyThatOnlyConfirmsTheState(t *testing.T) {
	for reply, want := range map[string]bool{
		"Done.": true, "Done. You are on main.": true, "You are on main. Anything else?": true,
		"": false, "It was Ann.": false, "You are on main. It was Ann.": false,
		"You are on main.\n\n```\nlog\n```": false, "On main" + strings.Repeat(" and on", 80): false,
	} {
		if ConfirmsState(reply) != want {
			t.Errorf("%.40q: want %v", reply, want)
		}
	}
}
