about: "Healthy: a paginated fork builds on an older file of its source."
findings: []
restore:
  01a2acb6-d71c-77f2-8621-44ca183c2cf3:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "parent: carry on"
  01a2acb6-d9e3-7b21-921c-6dbbf43f5ae8:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "child: try another approach"
      - "probe: after restart"
