about: A hook blocks a prompt, and the client is told. Nothing is lost.
findings: []
