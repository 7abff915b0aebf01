about: "Healthy: the model calls its tools from JavaScript."
findings: []
restore:
  01a2acb9-f63c-7113-be4f-a33094f16765:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "probe: same process"
      - "probe: after restart"
