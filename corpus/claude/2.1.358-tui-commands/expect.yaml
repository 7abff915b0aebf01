about: "Healthy: shell mode, /compact and /branch."
findings: []
restore:
  37eef73e-ae17-41f1-966e-8c341004b0d5:
    verdict: durable
    prompts:
      - "U3: message 3"
      - "U4: message 4"
  c1709649-5824-4103-9f82-063e4479a4d3:
    verdict: durable
    prompts:
      - "U3: message 3"
