about: A resume keeps only one of two parallel tool calls with its result.
findings:
  - context-stays-whole 2270c89b-799a-4414-b949-0e521ecdd1c2.jsonl:4
  - tool-pairs-intact 2270c89b-799a-4414-b949-0e521ecdd1c2.jsonl:4
restore:
  2270c89b-799a-4414-b949-0e521ecdd1c2:
    verdict: not-durable
    prompts:
      - "U1: open both files [parallel]"
      - "U2: message 2"
      - "U3: message 3"
