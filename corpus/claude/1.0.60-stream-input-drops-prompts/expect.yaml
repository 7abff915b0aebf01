about: With several prompts on one standard input, each turn drops the prompts before it.
findings:
  - kept-stays-kept b892b9ab-e5d0-4c4e-ae8e-25f2f726d793.jsonl:3
  - context-stays-whole b892b9ab-e5d0-4c4e-ae8e-25f2f726d793.jsonl:3
restore:
  2a87b6b6-dfd0-4bc8-bbf3-32f012b31973:
    verdict: durable
    prompts:
      - "U2: message 2"
      - "U3: message 3"
      - "U4: message 4"
  b892b9ab-e5d0-4c4e-ae8e-25f2f726d793:
    verdict: not-durable
    prompts:
      - "U2: message 2"
  ff6e0986-ed92-4aba-9ad7-e4a14c3ffaf7:
    verdict: durable
    prompts:
      - "U2: message 2"
      - "U3: message 3"
