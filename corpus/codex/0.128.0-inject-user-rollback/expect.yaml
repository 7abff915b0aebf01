about: An undo removes an injected user message in place of the last prompt.
findings:
  - undone-stays-undone rollout-2026-12-25T10-19-02-01a2acb6-10c7-7ff1-a5bd-bb75e17be3d6.jsonl:23
  - views-agree rollout-2026-12-25T10-19-02-01a2acb6-10c7-7ff1-a5bd-bb75e17be3d6.jsonl:23
restore:
  01a2acb6-10c7-7ff1-a5bd-bb75e17be3d6:
    verdict: not-durable
    prompts:
      - "alpha: read the README"
      - "charlie: deploy to production"
      - "probe: same process"
      - "probe: after restart"
