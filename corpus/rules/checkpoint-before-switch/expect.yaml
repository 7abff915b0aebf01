about: A note write fails, and the context is switched all the same.
findings:
  - checkpoint-before-switch broken.jsonl:3
