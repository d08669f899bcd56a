package digest

import (
	"sweep/digest/format/claude"
	"sweep/digest/format/codex"
	"sweep/digest/format/copilot"
	"sweep/digest/format/gemini"
	"sweep/digest/format/missioncontrol"
	"sweep/digest/format/opencode"
	"sweep/digest/format/pi"
	"sweep/digest/format/qwen"
	"sweep/digest/walk"
)

// The formats. Pi, Omp and Gajae are dialects, told apart by each file's header. Kilo writes OpenCode1.
const (
	Claude         = claude.Format
	Codex          = codex.Format
	OpenCode1      = opencode.V1
	OpenCode2      = opencode.V2
	Pi             = pi.Pi
	Omp            = pi.Omp
	Gajae          = pi.Gajae
	Gemini         = gemini.Format
	Copilot        = copilot.Format
	Qwen           = qwen.Format
	MissionControl = missioncontrol.Format
)

// readers is the table of formats. A file of unknown format goes to the first that recognises it.
func readers() []walk.Reader {
	return []walk.Reader{
		missioncontrol.Reader(),
		gemini.Reader(),
		copilot.Reader(),
		pi.Reader(),
		codex.Reader(),
		qwen.Reader(),
		claude.Reader(),
		opencode.ReaderV1(),
		opencode.ReaderV2(),
	}
}
