about: A completed action runs again after a switch.
findings:
  - no-repeated-effect broken.jsonl:7
