about: The host has saved two cursors (cursors.jsonl, which is synthetic), and a compaction hides the older one.
findings:
  - cursor-resolves cursors.jsonl:1
restore:
  45f48cf3-7a28-4be8-ab4e-9ef968741d5f:
    verdict: durable
    prompts:
      - "U4: message 4"
      - "U6: message 6"
