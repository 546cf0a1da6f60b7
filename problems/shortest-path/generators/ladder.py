"""A ladder on which Bellman-Ford with a queue takes quadratic time.

One rail leads up from the start and the other back down to the target. Each rung is
a better way across than the one below it, but is found later, and so sends a new wave
of improvements down the whole rail, in whatever order the roads are listed.

Usage: ladder.py SEED
"""

import random
import sys

LONGEST = 10**9
# Long roads before the ladder take the answer past 32 bits.
APPROACH = 10
RUNGS = (10**5 - APPROACH) // 2


def main() -> None:
    # Of the module's methods, only random() gives the same values in every version.
    draw = random.Random(int(sys.argv[1])).random

    def short() -> int:
        return 1 + int(draw() * 1000)

    towns = sorted(range(1, APPROACH + 2 * RUNGS + 1), key=lambda _: draw())
    up, down = towns[APPROACH : APPROACH + RUNGS], towns[APPROACH + RUNGS :]
    roads = [(towns[i], towns[i + 1], LONGEST) for i in range(APPROACH)]
    roads += [(up[i], down[i], LONGEST - 3000 * i) for i in range(RUNGS)]
    for i in range(RUNGS - 1):
        roads.append((up[i], up[i + 1], short()))
        roads.append((down[i + 1], down[i], short()))
        roads.append((down[i], down[i + 1], short()))
    roads.sort(key=lambda _: draw())
    print(len(towns), len(roads), towns[0], down[0])
    print("\n".join(f"{u} {v} {w}" for u, v, w in roads))


main()
