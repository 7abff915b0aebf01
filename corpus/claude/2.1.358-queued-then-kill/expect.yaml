about: A prompt waits in the queue when the process is killed, and is never delivered.
findings:
  - accepted-input-survives d7afeca9-aaf1-4ebd-8139-bcb96771540a.jsonl:33
restore:
  d7afeca9-aaf1-4ebd-8139-bcb96771540a:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: slow answer [hang]"
      - "U4: message 4"
