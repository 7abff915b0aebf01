about: A restart after an undo loses an earlier prompt too.
findings:
  - kept-stays-kept broken.jsonl:8
