about: After two local compactions an undo removes the summary and leaves the prompt.
findings:
  - context-stays-whole rollout-2026-12-25T10-22-25-01a2acb9-29cd-7701-bed5-cc01f1f7a781.jsonl:46
  - undone-stays-undone rollout-2026-12-25T10-22-25-01a2acb9-29cd-7701-bed5-cc01f1f7a781.jsonl:46
restore:
  01a2acb9-29cd-7701-bed5-cc01f1f7a781:
    verdict: not-durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "charlie: deploy to production"
      - "probe: same process"
      - "probe: after restart"
