about: With the last-prompt row after a rewind removed from the file, a resume goes back to the abandoned branch.
findings:
  - kept-stays-kept 3a23cab3-0b3b-4b85-95ba-75c68d49d557.jsonl:55
  - context-stays-whole 3a23cab3-0b3b-4b85-95ba-75c68d49d557.jsonl:55
  - undone-stays-undone 3a23cab3-0b3b-4b85-95ba-75c68d49d557.jsonl:55
  - undone-stays-undone 3a23cab3-0b3b-4b85-95ba-75c68d49d557.jsonl:55
restore:
  3a23cab3-0b3b-4b85-95ba-75c68d49d557:
    verdict: not-durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U3: message 3"
      - "U9: message 9"
