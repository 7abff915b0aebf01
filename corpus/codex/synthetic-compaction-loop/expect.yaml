about: "Made up: compactions follow each other with no work between."
findings:
  - compaction-makes-progress rollout-2026-05-06T13-00-00-c74a7d01-adfd-5e51-a7c5-5452f5430dbc.jsonl:8
restore:
  c74a7d01-adfd-5e51-a7c5-5452f5430dbc:
    verdict: durable
    prompts:
      - "Does step 1 of the importer read the global database the same way?"
