description: With a strong semaphore no process starves.
extends: semaphore.design.yaml
actions: [{name: enter, fair: strong}]
tests: [{expect: []}]
