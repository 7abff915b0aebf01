about: "Made up: a trim undoes every turn, and an undone prompt is later recorded as a new turn."
findings:
  - undone-stays-undone rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:135
  - undo-is-durable rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:139
  - no-replayed-prompt rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:143
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
  - undone-text-retained rollout-2026-05-06T13-00-00-c514c671-0ebd-52e4-b4f4-e739c0af0dc8.jsonl:132
restore:
  c514c671-0ebd-52e4-b4f4-e739c0af0dc8:
    verdict: not-durable
    prompts:
      - "Does step 12 of the importer read the global database the same way?"
      - "I only restarted the editor. Why is this back?\n\nDoes step 12 of the importer read the global database the same way?"
