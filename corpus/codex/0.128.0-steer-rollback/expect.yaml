about: An undo of a steered turn removes only the steer, so the model still gets the undone prompt.
findings:
  - undone-stays-undone rollout-2026-12-25T10-19-01-01a2acb6-0b8a-7140-b928-32642fc90cd3.jsonl:28
  - views-agree rollout-2026-12-25T10-19-01-01a2acb6-0b8a-7140-b928-32642fc90cd3.jsonl:28
restore:
  01a2acb6-0b8a-7140-b928-32642fc90cd3:
    verdict: not-durable
    prompts:
      - "alpha: read the README"
      - "charlie: deploy to production"
      - "probe: same process"
      - "probe: after restart"
