package prose

// A cue is a list of phrases, any of which may occur as whole words in a
// sentence. "^" ties a phrase to the start of a clause and "$" to the end of one.
type cue string

// Ways of turning to the user.
const (
	// offer proposes that the agent do something.
	offer cue = `want me to, like me to, wish me to, need me to, shall i, shall we, ^should i, ^should we, ^can i, ^may i,
		^want, ^do you want, ^would you like, ^ready to, ^ready for, ^ok to, ^okay to, ^worth`
	// condition and ability together are an offer with no question mark: "If you want, I can…".
	condition cue = `if you want, if you'd like, if you would like, if you like, if you prefer, if you'd prefer, if you'd rather,
		if you wish, if useful, if helpful, if that helps, if desired, if wanted, when you want, when you're ready,
		whenever you're ready, whenever you want, whenever you like, if needed, if you need`
	ability cue = `i can, i could, i'll, i will, happy to, glad to, let me know, lmk, tell me, just say, your call, ping me,
		ready to commit, ready to push, next step, next steps`
	// So are letMeKnow and wish.
	letMeKnow cue = `let me know if`
	wish      cue = `want, like, prefer, rather, should`
	// invitation is an offer on its own.
	invitation cue = `say the word, say so, ^happy to, ^ready to commit, ^ready to amend, ^ready to push`
	// request needs something from the user, with no question mark.
	request cue = `^please, ^tell me, and tell me, then tell me, ^let me know which, ^let me know what, ^let me know how,
		^let me know whether, ^let me know when, ^let me know once, ^let me know where, ^let me know your,
		^let me know the, and let me know,
		then let me know, ^give me, ^send me, ^paste, and paste, then paste, ^share the, and share, ^reply with,
		^confirm, ^try again, ^try it now, ^pick one, ^choose,
		^ping me, and report back, i need you to, i need your, i'll need you to, i'd need you to, i need from you, i need to know,
		need your input, need your decision, need your approval, needs your, waiting for your, waiting on your,
		waiting on you, wait for your,
		awaiting your, once you confirm, once you approve, once you decide, once you've, until you confirm,
		until you pick, your call$, up to you$,
		on your go, your go ahead, your green light, your sign off, ready when you are, when you've confirmed,
		after you confirm, once you confirm,
		once you give, once you say, until you say, blocked on you, need a decision, need you to, say go, and confirm,
		then confirm, tell me which`
	// retry asks for another attempt, on whose result the work waits.
	retry cue = `^retry, ^re run, ^rerun, ^retest, ^re test, and retest, and retry, and rerun, and re run, and try again,
		give it a try, give it another, ^try it again, ^try that, ^try your, ^run it again, ^run the command again`
	// So does act, together with followUp.
	act      cue = `^try, ^open, ^restart, ^rebuild, ^reload, ^refresh, ^test, ^check, ^verify, ^reinstall, ^relaunch, ^log in, ^approve`
	followUp cue = `and see, and check, see if, see whether, should now, now$, once more, then i'll, and i'll, so i can, and i can`
	// optional makes such an instruction a tip.
	optional cue = `anytime, any time, whenever, later, if you want, if you'd like`
	// deciding starts a question that asks for a decision, although it names nobody.
	deciding cue = `^should, ^shall, ^do, ^does, ^is, ^are, ^can, ^keep, ^go, ^proceed, ^ok, ^okay`
	// addressed marks a question as meant for the user, wherever in the message it stands.
	addressed cue = `want me to, like me to, shall i, shall we, should i, should we, do you, did you, would you,
		could you, can you, are you,
		have you, will you, your call, you prefer, you want, you'd like, ^want, ^which, sound good, sound right, sounds good`
	// personal is a weaker sign of the same.
	personal cue = `i, me, we, your, or, ok, okay, intended`
	// interrogative starts a question that ends in a colon and a list.
	interrogative cue = `^want, ^would, ^do, ^should, ^shall, ^which, ^what, ^how, ^can, ^could`
	// openQuestions heads a list whose questions are for the user.
	openQuestions cue = `questions, question for you, decision, decisions, clarify, clarification, to confirm, your input, your call, need to know`
)

// What only looks like turning to the user.
const (
	courtesy cue = `anything else, any questions, any other questions, have questions, further questions,
		need anything, need help, need more,
		need any, any changes, any adjustments, any tweaks, any issues, any problems, run into, how it goes,
		how can i help, how may i help,
		what can i help, feel free, hope this, hope that, please note, happy to help`
	// service keeps a real offer from passing for courtesy.
	service cue = `want me to, like me to, should i`
	// why starts a question that is rhetorical if anything follows it.
	why cue = `^why`
	// answer starts the sentence after a question that the agent answers itself.
	answer cue = `^yes, ^no, ^nope, ^yep, ^because, ^not really, ^not quite, ^turns out, ^it turns out, ^the answer,
		^short answer, ^let me check,
		^let me look, ^let me see`
	// stub is a sentence that tells nothing.
	stub cue = `^done$, ^all done$, ^perfect$, ^great$, ^excellent$, ^good$, ^ok$, ^okay$, ^sure$, ^got it$,
		^understood$, ^all set$, ^success$,
		^fixed$, ^good catch$, ^good question$, ^great question$, ^good point$, ^you're right$, ^you're absolutely right$, ^summary$,
		^here's a summary$, ^here's the summary$, ^here's what i did$, ^here's what changed$, ^here's what i found$,
		^here's what was done$`
	// leadIn only announces what follows.
	leadIn cue = `^here's, ^here is, ^here are, ^below is, ^below are, ^let me summarize, ^let me provide,
		^let me give, ^let me present, ^now i have, ^i now have,
		^i have enough, ^i have everything, ^now i understand, ^now i can see, ^now i see, as follows$, ^summary of,
		^to summarize$, ^in summary$`
	// dangling ends a sentence that says nothing without what follows its colon.
	dangling cue = `as$, see$, is$, are$, be$, like$, use$, run$, to$, with$, following$, this$, shows$, now$, by$, was$, from$`
)

// What tells an optional extra from a go-ahead that the work waits for.
const (
	extra cue = `also, too, as well, additionally, while i'm, more, any of these, any other, further, later`
	// goAhead is the work itself, still to do.
	goAhead cue = `proceed, go ahead, continue, implement, apply, start, begin, fix, patch, me to do, move on,
		move to, go with, do that, do it, do this,
		make that change, make this change, make these changes, make the change, make those changes, instead,
		before continuing, before i, before we, refactor it, tackle it`
	// confirmation asks the user to check something before the agent acts.
	confirmation cue = `confirm, confirms, confirmed, sound good, sound right, look right, look good, looks right, is that right,
		is that ok, your ok, approve`
	// diagnosis says that something is wrong or planned, so that an offer to act on it is the work itself.
	diagnosis cue = `root cause, the cause, the fix, fix is, fix would, the bug, the problem, the issue is, the plan, proposed,
		propose, proposal, recommendation, suggested fix, simplest fix`
	// choice puts a second course to the user.
	choice cue = `or should, or shall, or do you, or would you, or want, or hold, or wait, ^which`
	// handOver is what follows finished work.
	handOver cue = `commit, commits, committed, committing, push, pushing, close it, pr, pull request, merge it, open an issue,
		open that issue, file an issue, clean up, clean that up`
	// delivered says that the request was carried out.
	delivered cue = `^done, ^fixed, ^added, ^updated, ^implemented, ^created, ^removed, ^pushed, ^committed, ^merged,
		^applied, ^renamed, ^wrote, ^all set,
		i've added, i've updated, i've fixed, i've implemented, i've created, i've removed, i added, i updated, i fixed,
		i implemented, i created, i removed,
		is done, are done, is fixed, are fixed, is complete, is now, are now, tests pass, all pass, all green, passes, passing`
)

// What says that something is left. Each vetoes "close", unless the sentence has an excuse.
const (
	// unfinished is work that remains.
	unfinished cue = `not done yet, not yet done, is not done, are not done, isn't done, aren't done, not started$,
		isn't started, not finished, unfinished, not yet implemented, not implemented yet,
		is not implemented, isn't implemented, are not implemented,
		still to do, is still to be, are still to be, left to do, remains to be, remain to be, yet to be, still open$,
		still pending, still outstanding, still missing, still needs, still need, still has to, still have to,
		still running, still in progress, still working, still watching, still waiting, i'm holding, i stopped here,
		i stopped at, i stopped after, stopping here, pausing here, ^waiting on, ^waiting for, ^awaiting, i'm waiting,
		only partly, only partially, partially done, partially implemented, half done, is a stub, are stubs,
		are still stubs, as wip, work in progress, i ran out of,
		i haven't yet, i have not yet, i didn't get to, i did not get to, i haven't gotten to, i haven't started,
		haven't done, i skipped, i left out, i deferred, for a later pass,
		haven't been started, hasn't been started, not been started, i haven't written, i haven't implemented, i haven't added,
		still to come, all that's left, is the remaining, are next$, is next$, halfway through, steps to go, still queued`
	// So are negation and yet together, unless that is only gitWork: "It isn't hooked up yet."
	negation cue = `isn't, aren't, hasn't, haven't, is not, are not, has not, have not, there's no, there is no`
	yet      cue = `yet$`
	gitWork  cue = `committed, commit, pushed, push, merged, staged, pr, pull request, upstream, remote`
	// openStatus is such work in a cell of a table.
	openStatus cue = `^not started, ^not done, ^todo$, ^to do$, ^blocked$, ^still failing`
	// leftOver heads, or leads in to, a list of such work.
	leftOver cue = `^remaining$, ^remaining work, ^remaining for, ^remaining steps, ^remaining tasks,
		^remaining items, ^what remains, ^what's left, ^still to do, ^still open, ^left to do, ^todo$, ^to do$,
		^not done$, ^outstanding$, ^open items, ^manual steps, ^action required, ^action needed, ^before deploying, ^known failures`
	// provisional and standIn together are such work too: "It just returns 501 for now."
	provisional cue = `for now, for the moment, for the time being`
	standIn     cue = `stub, stubbed, placeholder, hardcoded, hard coded, just returns, only returns, always returns, skipped, commented out, mocked`
	// promise is work that the agent will do with no word from the user.
	promise cue = `^i'll, ^i will, then i'll, and i'll, back i'll, next i'll, ^will do, ^will report, ^will merge, ^will check,
		^let me go, ^let me now, ^starting on`
	// So are speaker and goingOn together: "I've started three subagents and will sum up their findings."
	speaker cue = `i, i've, i'm, i'll`
	goingOn cue = `and will, i plan to, i'm watching, i'm monitoring, done i'll, finishes i'll, finish i'll`
	// some and remain together count what is left: "Three reviewers remain."
	some   cue = `only, one, two, three, four, five, few, several, other, rest, last`
	remain cue = `remain$, remains$, left$, remaining$, to go$, outstanding$, running$, pending$`
	// failure is something that fails now, or is blocked.
	failure cue = `still fail, still fails, still failing, still broken, still red, still stale, still crashes,
		still errors, tests fail$, test fails$, tests are failing, test is failing, is red, are red, is blocked,
		still blocked,
		i'm blocked, i am blocked, ^blocked$, ^blocked on, ^blocked by, i couldn't, i could not, i can't, i cannot, i was unable, i wasn't able,
		i was not able, ^couldn't, ^could not, ^unable to,
		ci fails, build fails, ci is failing, build is failing, build is broken, does not compile, doesn't compile`
	// So is pastFailure, unless the sentence goes on to a recovery.
	pastFailure cue = `deploy failed, deployment failed, build failed, migration failed,
		ci failed, tests failed, job failed, publish failed, release failed,
		upload failed, was rejected, ended with errors, did not go through, didn't go through`
	// So is gitFailure.
	gitFailure cue = `push failed, commit failed, push was rejected, commit was rejected`
	// So is fellShort, an attempt that missed its aim.
	fellShort cue = `^unfortunately, i didn't manage, i did not manage, i haven't been able, i have not been able, i've run out of,
		could not be completed, didn't fix, did not fix, didn't help, did not help, and rolled back$,
		still doesn't build, still doesn't link, still doesn't work, still does not work, still doesn't pass, still don't pass`
	recovery cue = `and pushed, then pushed, so i fixed, which i fixed, and i fixed, went through, retry succeeded, retry passed,
		retry worked, then succeeded, then passed`
	// So are still and failures together.
	still    cue = `still`
	failures cue = `failures, failing`
	// manual is a step that the user must take.
	manual cue = `you'll need to, you will need to, you need to, you still need, you must, you'll have to,
		you will have to, you'll want to run, you should run, you should rotate, remember to, don't forget,
		^restart your, ^reload your, ^make sure to, ^make sure you, ^be sure to, on your plate, left for you,
		up to you to, needs to be run, must be run, has to be run, needs a manual, requires a manual, must be set,
		needs to be set, is for you to, only you can, step is yours, until you run, has to run`
	// So are yourPart and obligation together: "On your side, the key has to go into the settings."
	yourPart   cue = `on your side, on your end`
	obligation cue = `has to, have to, needs to, must`
	// So are afterwards and step together: "After this lands, run:"
	afterwards cue = `^after, ^once, ^before, ^when this, ^when it`
	step       cue = `^run, ^re run, ^rerun, ^tag, ^deploy, ^redeploy, ^restart, ^publish, ^set, ^rotate, ^apply, ^trigger,
		^reload, ^reinstall, ^replace, ^register, ^enable, ^upload, ^paste, ^go to, ^do the following, please run, please test`
	// So are step and necessity together: "Restart the app for it to take effect."
	necessity cue = `take effect, takes effect, to pick up, ^to finish, yourself, on your side, on your end, in your terminal,
		^please, will be rejected, will fail, ^since i, ^because i`
	// ownWork marks a sentence as being about the session's work, wherever in a message it stands.
	ownWork cue = `i, i've, i'm, you'll, you will, your plate, yet, remember to, don't forget`
	// gitStep is the one kind of step that is left to the user as a matter of course.
	gitStep cue = `to commit, to push, to merge, to review, to pull, must commit, must push, must merge`
	// excuse takes back what a sentence seems to say.
	excuse cue = `no longer, nothing, none, no remaining, no more, no need, no other, not need, don't need,
		won't need, ^no, if, unless, whenever, when you, in case, will still, would still, ^what to do, ^how to,
		^problem$, ^root cause$, ^confirmed, ^verified, used to, previously, originally,
		pre existing, preexisting, unrelated, was there before, were there before, already failing, also fails on,
		also fail on, now pass, now passes, now works, as expected, as intended, on purpose, by design, as you asked,
		as requested, gracefully, cleanly, safely,
		i can't see why, i couldn't find any, i could not find any, i couldn't confirm, i can't think`
)

// What a person, or an agent, says when all is done.
const (
	thanks cue = `thanks, thank you, thx, ty, cheers, appreciated, appreciate it`
	// news tells the agent what the user has done with its work.
	news cue = `merged, pushed, committed, deployed, shipped, landed, released`
	// gitState is what a sentence that only confirms the state of git, a pull request or CI speaks of.
	gitState cue = `main, master, branch, branches, merged, pushed, pulled, up to date, clean, ci, checks, green, pr, pull request,
		worktree, origin, switched, deleted`
)

// What a question needs beside it.
const (
	// chooses needs the list before it.
	chooses cue = `which, option, options, prefer, your call, pick, choose, either, of these`
	// backwards needs the gist.
	backwards cue = `this, that, these, those, it, them, either, both, above, proceed, go ahead, the fix, the plan`
)

// instruction is how a person starts a request.
const instruction cue = `please, can you, could you, can we, i want, i need, i'd like, let's, we need, we should,
		^fix, ^help, ^add, ^make, ^update, ^implement, ^review,
	^explain, ^investigate, ^look, ^find, ^check, ^why, ^what, ^how, ^write, ^create, ^remove, ^debug, ^figure, ^address, ^use`

// What a person says to end a session. "Wrap" alone is mostly about code.
const (
	wrapCommand cue = `^wrap$, ^wrap up$, ^wrapup$, ^wrap session$, ^session wrap$, ^end session$, ^session end$,
		^close session$, ^handoff$,
		^hand off$, ^done$, ^bye$, ^eod$, ^sign off$, ^signoff$`
	wrapUp cue = `wrap up$, wrap it up$, wrap this up$, wrap things up$, wrap up here, wrap up for, wrap it up for,
		wrap up the session, wrap up this session,
		let's wrap$, that's a wrap, ^wrap$, that's all$, that's all for, that's it for, we're done$, we are done$,
		we're done here, done for today, done for the day,
		done for now, call it a day, end the session, end this session, close the session$, close this session,
		let's stop here, ^goodbye$, ^bye$, ^good night$`
)
