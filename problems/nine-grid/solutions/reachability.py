"""Wrong: says whether the goal can be reached, not in how many moves."""

import sys


def parity(board: str) -> int:
    tiles = board.replace(".", "")
    return sum(a > b for i, a in enumerate(tiles) for b in tiles[i:]) % 2


start, goal = sys.stdin.read().split()
print(1 if parity(start) == parity(goal) else -1)
