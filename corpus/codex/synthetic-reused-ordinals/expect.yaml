about: "Edited from a recording: a stale writer goes on from an ordinal that was already used."
findings:
  - one-writer rollout-2026-12-25T10-18-30-01a2acb5-93d9-79d2-a8d4-3eb8d50dc176.jsonl:29
restore:
  01a2acb5-93d9-79d2-a8d4-3eb8d50dc176:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "delta: update the changelog"
