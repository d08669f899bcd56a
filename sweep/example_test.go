package sweep_test

import (
	"fmt"
	"log"
	"os"

	"sweep/resolve"
	"sweep/sweep"
)

// A program sweeps resolve.Local(). This one sweeps the demo's made-up machine.
func ExampleRun() {
	demo, err := os.ReadFile("../testdata/demo.txtar")
	if err != nil {
		log.Fatal(err)
	}
	r := sweep.Run(resolve.Staged(demo), sweep.Options{Next: []sweep.Next{sweep.NextResume}})
	for _, s := range r.Sessions {
		fmt.Println(s.Agent, s.Stuck.Kind)
	}
	// Output: claude died
}
