about: A rewind holds across a resume, and a cursor on the abandoned branch is then refused.
findings:
  - cursor-resolves stream.jsonl:16
restore:
  a5319fd3-d9a3-4528-8f9f-a22f62e15d95:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U4: message 4"
      - "U5: message 5"
