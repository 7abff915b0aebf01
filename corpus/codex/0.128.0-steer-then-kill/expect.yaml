about: A kill loses a steer that the server had acknowledged.
findings:
  - accepted-input-survives rpc.jsonl:32
restore:
  01a2acb9-470b-7ff0-86a5-e14bf848e47b:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "charlie: deploy to production"
      - "probe: after restart"
