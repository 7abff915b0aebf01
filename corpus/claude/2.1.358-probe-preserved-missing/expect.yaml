about: The boundary was edited to preserve a row that is not in the file.
findings:
  - lineage-intact 30e7bf76-ad7a-4af1-9f97-0002698c4bbd.jsonl:41
restore:
  30e7bf76-ad7a-4af1-9f97-0002698c4bbd:
    verdict: durable
    prompts:
      - "U4: message 4"
      - "U9: message 9"
