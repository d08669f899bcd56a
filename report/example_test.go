package report_test

import (
	"log"
	"os"

	"sweep/report"
	"sweep/sweep"
)

func ExampleWrite() {
	r := &sweep.Report{Sessions: []sweep.Session{
		{Name: "ledger", State: sweep.StateWaiting, Next: sweep.NextAnswer, Waiting: &sweep.Waiting{Kind: sweep.WaitAsked}},
		{Name: "docs", State: sweep.StateBusy, Next: sweep.NextLeave},
	}}
	if err := report.Write(os.Stdout, r, report.Options{Format: report.Line}); err != nil {
		log.Fatal(err)
	}
	// Output: 1 waiting
}
