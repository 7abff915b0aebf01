about: "Made up and healthy: the user undoes a prompt and sends it again at once."
findings: []
restore:
  317fc2ce-1e33-5d7b-bdb4-e19a50f33c5b:
    verdict: durable
    prompts:
      - "Does step 1 of the importer read the global database the same way?"
      - "Does step 2 of the importer read the global database the same way?"
      - "Does step 1 of the importer read the global database the same way?"
      - "continue"
