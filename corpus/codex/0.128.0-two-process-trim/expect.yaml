about: A second process undoes every turn, and the first goes on with its own history.
findings:
  - one-writer rollout-2026-12-25T10-19-04-01a2acb6-17a5-7213-b61b-616d31d0f395.jsonl:35
  - undo-is-durable rollout-2026-12-25T10-19-04-01a2acb6-17a5-7213-b61b-616d31d0f395.jsonl:39
  - undo-is-durable rollout-2026-12-25T10-19-04-01a2acb6-17a5-7213-b61b-616d31d0f395.jsonl:47
  - undone-text-retained rollout-2026-12-25T10-19-04-01a2acb6-17a5-7213-b61b-616d31d0f395.jsonl:29
  - undone-text-retained rollout-2026-12-25T10-19-04-01a2acb6-17a5-7213-b61b-616d31d0f395.jsonl:29
  - undone-text-retained rollout-2026-12-25T10-19-04-01a2acb6-17a5-7213-b61b-616d31d0f395.jsonl:29
restore:
  01a2acb6-17a5-7213-b61b-616d31d0f395:
    verdict: at-risk
    prompts:
      - "probe: same process"
      - "probe: after restart"
