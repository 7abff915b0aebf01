about: A fork subagent starts with its session's conversation, which its own file only points at.
findings: []
restore:
  a1256a26-214a-4565-ab87-842a5adbacc7/agent-a7d6933c5589182ad:
    verdict: durable
    prompts:
      - "U1: one"
      - "U2: [fork]"
