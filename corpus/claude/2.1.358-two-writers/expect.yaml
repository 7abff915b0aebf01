about: Two processes append to one session, and a finished turn drops out.
findings:
  - one-writer 09486b0f-6ead-487c-92bc-0794121a41e1.jsonl:37
  - kept-stays-kept 09486b0f-6ead-487c-92bc-0794121a41e1.jsonl:48
  - context-stays-whole 09486b0f-6ead-487c-92bc-0794121a41e1.jsonl:48
restore:
  09486b0f-6ead-487c-92bc-0794121a41e1:
    verdict: not-durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U4: message 4"
      - "U5: message 5"
