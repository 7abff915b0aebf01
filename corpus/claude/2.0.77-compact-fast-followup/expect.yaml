about: The output of /compact has a newer timestamp than the next turn, so a resume drops that turn.
findings:
  - kept-stays-kept 81b4fe9a-6bb7-4511-9afe-d0c773967cd1.jsonl:23
  - context-stays-whole 81b4fe9a-6bb7-4511-9afe-d0c773967cd1.jsonl:23
restore:
  81b4fe9a-6bb7-4511-9afe-d0c773967cd1:
    verdict: not-durable
    prompts:
      - "U5: message 5"
