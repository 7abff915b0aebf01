about: "Healthy: two reverts spread one thread over three files."
findings: []
restore:
  01a2acb9-6a34-7480-b693-ac76fc6b9d42:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "delta: update the changelog"
      - "probe: same process"
      - "probe: after restart"
