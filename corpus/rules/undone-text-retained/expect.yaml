about: The latest compacted history still holds an undone prompt.
findings:
  - undone-text-retained broken.jsonl:7
