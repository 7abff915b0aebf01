about: "Healthy: an undo during a turn is refused, so the prompt rightly stays."
findings: []
restore:
  01a2acb5-dcae-7ca1-828d-bc07cbbc9253:
    verdict: durable
    prompts:
      - "alpha: read the README"
      - "charlie: deploy to production"
      - "probe: same process"
      - "probe: after restart"
