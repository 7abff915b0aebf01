about: After a rewind behind an automatic compaction, a resume brings an undone prompt back and drops the one that was kept.
findings:
  - kept-stays-kept a71d5cb9-8d9c-4caf-a499-fb8bab7c6c90.jsonl:84
  - context-stays-whole a71d5cb9-8d9c-4caf-a499-fb8bab7c6c90.jsonl:84
  - undone-stays-undone a71d5cb9-8d9c-4caf-a499-fb8bab7c6c90.jsonl:84
  - undone-stays-undone a71d5cb9-8d9c-4caf-a499-fb8bab7c6c90.jsonl:84
  - undone-text-retained a71d5cb9-8d9c-4caf-a499-fb8bab7c6c90.jsonl:44
  - undone-text-retained a71d5cb9-8d9c-4caf-a499-fb8bab7c6c90.jsonl:44
restore:
  a71d5cb9-8d9c-4caf-a499-fb8bab7c6c90:
    verdict: not-durable
    prompts:
      - "U4: message 4"
      - "U6: message 6"
      - "U7: message 7"
