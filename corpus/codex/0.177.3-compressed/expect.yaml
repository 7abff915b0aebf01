about: "Healthy: a rollout at rest is compressed with zstd."
findings: []
restore:
  01a2acbb-43b2-7cf1-ba10-43dfe1ccdb6d:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
