about: "Healthy: a revert crosses one of two remote compactions."
findings: []
restore:
  01a2acb9-5ef7-7783-9e25-6cb89416f584:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "probe: same process"
      - "probe: after restart"
