about: After a rewind behind a manual compaction, a resume gives the model the old summary in place of the prompt that was kept.
findings:
  - kept-stays-kept 6c235e7b-4d0c-461d-96bf-0d96dd30f966.jsonl:92
  - context-stays-whole 6c235e7b-4d0c-461d-96bf-0d96dd30f966.jsonl:92
  - undone-stays-undone 6c235e7b-4d0c-461d-96bf-0d96dd30f966.jsonl:92
  - undone-text-retained 6c235e7b-4d0c-461d-96bf-0d96dd30f966.jsonl:40
  - undone-text-retained 6c235e7b-4d0c-461d-96bf-0d96dd30f966.jsonl:40
restore:
  6c235e7b-4d0c-461d-96bf-0d96dd30f966:
    verdict: not-durable
    prompts:
      - "U5: message 5"
      - "U6: message 6"
