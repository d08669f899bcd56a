version: 2
project_name: sweep

before:
  hooks:
    - mkdir -p completions
    - sh -c 'for shell in bash zsh fish; do go run . --completion $shell > completions/sweep.$shell; done'

builds:
  - main: .
    binary: sweep
    env: [CGO_ENABLED=0]
    # The version comes from the build info, which Go takes from the git tag.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/*, completions/*]

checksum:
  name_template: checksums.txt
