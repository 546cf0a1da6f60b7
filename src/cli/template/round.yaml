# `judge statement round.yaml --out booklet.pdf` makes this round's booklet.
format: 1
title: { en: Spring Cup, zh: 春季杯 }
date: 2027-03-14
start: 10:00Z
duration: 5h

# They are lettered A, B and so on.
problems:
  - max-subarray
  - guess-number
  - letter-slide
  - shortest-path
  - nine-grid
  - nine-grid-moves
  - sliding-puzzle
