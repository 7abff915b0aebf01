about: "Made up: a compaction falls between a call and its result."
findings:
  - tool-pairs-intact rollout-2026-05-06T13-00-00-f9d55160-956d-56f3-89f0-74eb3e48c651.jsonl:9
  - context-stays-whole rollout-2026-05-06T13-00-00-f9d55160-956d-56f3-89f0-74eb3e48c651.jsonl:12
restore:
  f9d55160-956d-56f3-89f0-74eb3e48c651:
    verdict: not-durable
    prompts:
      - "Does step 1 of the importer read the global database the same way?"
