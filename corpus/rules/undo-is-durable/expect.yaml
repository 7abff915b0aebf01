about: The host acknowledges an undo that it never stored.
findings:
  - undo-is-durable broken.jsonl:6
