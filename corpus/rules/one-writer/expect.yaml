about: A second process starts a turn while the first still has the thread.
findings:
  - one-writer broken.jsonl:2
