"""Breadth-first search from both ends in turn, after a parity check."""

import sys

NEIGHBOURS = [
    [b for b in range(9) if abs(a // 3 - b // 3) + abs(a % 3 - b % 3) == 1]
    for a in range(9)
]


def parity(board: str) -> int:
    tiles = board.replace(".", "")
    return sum(a > b for i, a in enumerate(tiles) for b in tiles[i:]) % 2


def slide(board: str, tile: str) -> str:
    return board.replace(tile, "x").replace(".", tile).replace("x", ".")


def fewest_moves(start: str, goal: str) -> int:
    if parity(start) != parity(goal):
        return -1
    near, far = {start}, {goal}
    seen_near, seen_far = {start}, {goal}
    moves = 0
    while near.isdisjoint(far):
        layer = {slide(b, b[cell]) for b in near for cell in NEIGHBOURS[b.index(".")]}
        near, far = far, layer - seen_near
        seen_near, seen_far = seen_far, seen_near | layer
        moves += 1
    return moves


print(fewest_moves(*sys.stdin.read().split()))
