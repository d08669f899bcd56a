package digest

// The formats. Pi, Omp and Gajae are dialects, told apart by each file's header.
const (
	Claude         = claudeFormat
	Codex          = codexFormat
	OpenCode1      = openCode1Format
	OpenCode2      = openCode2Format
	Pi             = piFormat
	Omp            = ompFormat
	Gajae          = gajaeFormat
	MissionControl = missionFormat
)

// readers is the table of formats. A file of unknown format goes to the first that recognises it.
func readers() []reader {
	return []reader{
		missionReader(),
		piReader(),
		codexReader(),
		claudeReader(),
		openCode1Reader(),
		openCode2Reader(),
	}
}
