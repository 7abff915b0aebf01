about: The first process compacts after a second one undid every turn, so the undone prompts survive a restart.
findings:
  - one-writer rollout-2026-12-25T10-19-07-01a2acb6-23d9-7d32-b57d-3330593f2552.jsonl:35
  - undo-is-durable rollout-2026-12-25T10-19-07-01a2acb6-23d9-7d32-b57d-3330593f2552.jsonl:39
  - undo-is-durable rollout-2026-12-25T10-19-07-01a2acb6-23d9-7d32-b57d-3330593f2552.jsonl:47
  - undo-is-durable rollout-2026-12-25T10-19-07-01a2acb6-23d9-7d32-b57d-3330593f2552.jsonl:56
  - undone-stays-undone rollout-2026-12-25T10-19-07-01a2acb6-23d9-7d32-b57d-3330593f2552.jsonl:57
  - undone-stays-undone rollout-2026-12-25T10-19-07-01a2acb6-23d9-7d32-b57d-3330593f2552.jsonl:57
  - undone-stays-undone rollout-2026-12-25T10-19-07-01a2acb6-23d9-7d32-b57d-3330593f2552.jsonl:57
restore:
  01a2acb6-23d9-7d32-b57d-3330593f2552:
    verdict: not-durable
    prompts:
      - "alpha: read the README"
      - "charlie: deploy to production"
      - "trim this thread"
      - "probe: same process"
      - "probe: after restart"
