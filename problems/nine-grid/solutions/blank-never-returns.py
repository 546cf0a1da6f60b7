"""Wrong: never lets the blank revisit a cell, as in a maze. It passes the sample."""

import sys

NEIGHBOURS = [
    [b for b in range(9) if abs(a // 3 - b // 3) + abs(a % 3 - b % 3) == 1]
    for a in range(9)
]


def slide(board: str, tile: str) -> str:
    return board.replace(tile, "x").replace(".", tile).replace("x", ".")


def lengths(board: str, goal: str, visited: list[int]) -> list[int]:
    if board == goal:
        return [len(visited) - 1]
    return [
        length
        for cell in NEIGHBOURS[visited[-1]]
        if cell not in visited
        for length in lengths(slide(board, board[cell]), goal, [*visited, cell])
    ]


start, goal = sys.stdin.read().split()
print(min(lengths(start, goal, [start.index(".")]), default=-1))
