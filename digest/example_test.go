package digest_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"sweep/digest"
)

func ExampleRead() {
	transcript := `{"type":"user","message":{"content":"Round the totals"}}
{"type":"assistant","message":{"content":[{"type":"text","text":"Which currency do you mean?"}],"stop_reason":"end_turn"}}
`
	files := fstest.MapFS{"session.jsonl": {Data: []byte(transcript)}}
	d, err := digest.Read(digest.Source{Format: digest.Claude, Files: files, Path: "session.jsonl"}, 40)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.First.Text)
	fmt.Println(d.End.Closing.Prompts[0].Text)
	// Output:
	// Round the totals
	// Which currency do you mean?
}
