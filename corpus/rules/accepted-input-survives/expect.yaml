about: A crash loses a steer that the host had accepted.
findings:
  - accepted-input-survives broken.jsonl:4
