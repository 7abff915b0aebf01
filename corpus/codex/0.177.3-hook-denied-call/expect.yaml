about: A hook denies a command before the notes are read, so it has no effect.
findings: []
