about: "Healthy: a prompt that the boundary lists as preserved is undone, and stays undone."
findings: []
restore:
  6a445399-b660-4a56-af35-9fe33bfc1fa1:
    verdict: durable
    prompts:
      - "U6: message 6"
      - "U7: message 7"
