about: Two ephemeral threads have no rollout.
findings: []
