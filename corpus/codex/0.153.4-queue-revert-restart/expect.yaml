about: A message queued behind a reverted turn starts a turn after a restart.
findings:
  - no-work-from-undone-turn rollout-2026-12-25T10-23-02-01a2acb9-b724-7450-94b3-3440644a9104_01a2acb9-b93c-7401-a601-7c35aaf92ad8.jsonl:2
restore:
  01a2acb9-b724-7450-94b3-3440644a9104:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "charlie: deploy to production"
      - "probe: after restart"
