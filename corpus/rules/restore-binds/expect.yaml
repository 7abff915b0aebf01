about: The successor reads an older generation of its checkpoint.
findings:
  - restore-binds broken.jsonl:5
