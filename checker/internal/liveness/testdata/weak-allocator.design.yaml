extends: allocator.design.yaml
actions: [{name: allocate, fair: weak}]
tests: [{expect: [will-obtain, inf-often]}]
