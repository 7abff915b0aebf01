about: "Healthy: a legacy fork copies the lines of its source, undone turns included."
findings: []
restore:
  01a2acb5-e146-7d03-bbd8-1a2e80b15f57:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "parent: carry on"
  01a2acb5-e3fa-74b0-b624-9a7343da5662:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "child: try another approach"
      - "probe: after restart"
