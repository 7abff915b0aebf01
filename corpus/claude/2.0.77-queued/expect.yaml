about: Prompts that arrive during a tool call are never written down.
findings:
  - accepted-input-survives f87701be-714f-4b6e-86d4-b9541fc82afa.jsonl:5
  - accepted-input-survives f87701be-714f-4b6e-86d4-b9541fc82afa.jsonl:6
restore:
  f87701be-714f-4b6e-86d4-b9541fc82afa:
    verdict: durable
    prompts:
      - "U1: slow tool [sleep]"
      - "U4: message 4"
      - "U5: message 5"
