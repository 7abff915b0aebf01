about: After a trim, an undone prompt is recorded again as a new turn. Sending it again straight away is normal.
findings:
  - no-replayed-prompt broken.jsonl:9
