about: The client still lists a prompt that the undo took from the model.
findings:
  - views-agree broken.jsonl:5
