about: The context is replaced although saving the note failed.
findings:
  - checkpoint-before-switch rollout-2026-12-25T10-24-49-01a2acbb-5a13-7d03-b815-d8ff0d22f937.jsonl:28
restore:
  01a2acbb-5a13-7d03-b815-d8ff0d22f937:
    verdict: durable
    prompts:
      - "probe: same process"
      - "probe: after restart"
