about: The process is killed before it has written the running prompt.
findings:
  - accepted-input-survives 84eca71f-3b8f-45ad-a70d-4435daaa405f.jsonl:5
restore:
  84eca71f-3b8f-45ad-a70d-4435daaa405f:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U3: message 3"
