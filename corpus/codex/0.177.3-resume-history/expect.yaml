about: A client resumes with a history of its own, which holds two prompts.
findings: []
restore:
  01a2ae3b-6359-7973-aab5-2830e9908597:
    verdict: durable
    prompts: [h one, h two, two, end]
