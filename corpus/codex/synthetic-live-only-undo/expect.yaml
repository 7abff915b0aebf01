about: "Edited from a recording: the server acknowledges an undo that the rollout never records."
findings:
  - undo-is-durable rollout-2026-12-25T10-19-31-01a2acb6-80d7-7cb3-b161-2e6552c5a088.jsonl:31
  - undone-stays-undone rollout-2026-12-25T10-19-31-01a2acb6-80d7-7cb3-b161-2e6552c5a088.jsonl:31
restore:
  01a2acb6-80d7-7cb3-b161-2e6552c5a088:
    verdict: not-durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "charlie: deploy to production"
