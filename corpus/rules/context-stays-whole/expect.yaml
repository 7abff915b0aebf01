about: A restart loses a call and its result, for one cause.
findings:
  - context-stays-whole broken.jsonl:6
