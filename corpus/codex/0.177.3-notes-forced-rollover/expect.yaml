about: Codex replaces a full context by itself, with no note saved.
findings:
  - checkpoint-before-switch rollout-2026-12-25T10-24-51-01a2acbb-6453-7d00-b0b9-40071e12bcb2.jsonl:25
restore:
  01a2acbb-6453-7d00-b0b9-40071e12bcb2:
    verdict: durable
    prompts:
      - "probe: same process"
      - "probe: after restart"
