about: A deleted thread has no rollout.
findings: []
