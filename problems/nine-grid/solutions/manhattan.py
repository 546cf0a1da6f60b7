"""Wrong: the Manhattan distance is only a lower bound, as tiles block each other."""

import sys


def parity(board: str) -> int:
    tiles = board.replace(".", "")
    return sum(a > b for i, a in enumerate(tiles) for b in tiles[i:]) % 2


def manhattan(start: str, goal: str) -> int:
    cells = [(start.index(tile), goal.index(tile)) for tile in "12345678"]
    return sum(abs(a // 3 - b // 3) + abs(a % 3 - b % 3) for a, b in cells)


start, goal = sys.stdin.read().split()
print(manhattan(start, goal) if parity(start) == parity(goal) else -1)
