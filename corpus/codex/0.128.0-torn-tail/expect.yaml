about: "Healthy: a torn line swallows the record after it, and the history is intact."
findings: []
restore:
  01a2acb6-3060-75d0-ab21-df5a0fbb8b3c:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "probe: same process"
      - "probe: after restart"
