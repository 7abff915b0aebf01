about: A move to before a compaction brings a summarised prompt back word for word.
findings: []
restore:
  01a2ae3d-b29b-74e0-bc79-6e8fbf75455f:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U5: message 5"
