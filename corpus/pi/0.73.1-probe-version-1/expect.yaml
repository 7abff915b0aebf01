about: A file of format 1, with a compaction.
findings: []
restore:
  01a2ae46-ba6a-73c7-aecf-f605f26b4991:
    verdict: durable
    prompts:
      - "U3: message 3"
      - "U4: message 4"
