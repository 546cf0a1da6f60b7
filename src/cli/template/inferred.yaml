# yaml-language-server: $schema=../problem.schema.json
format: 1
title: TITLE
limits: { time: 1s, memory: 256MiB } # guessed

# This was inferred from the samples. Correct each guess from the statement.
INPUT

samples: SAMPLES

# Once you have a right solution, these lines make the tests:
# answer: { program: solutions/right.cpp }
# tests: [edge, random: 10, tricky]
