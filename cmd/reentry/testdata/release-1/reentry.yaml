# yaml-language-server: $schema=.reentry/config.schema.json
# reentry reads this file when it runs in this folder. Flags add to it.
version: 1

# Logs are checked against these only, so list each new policy, or a folder of them.
policies: [example.policy.yaml]

# fail-on: warning
# strict: true
# skip-rules: [compaction-makes-progress]
# require: [undone-stays-undone]
# severity: {one-writer: error}
# params: {no-replayed-prompt.min_length: 24}
# baseline: baseline.jsonl
# redact: true
