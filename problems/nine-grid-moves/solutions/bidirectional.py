"""Searches from both ends, and so often finds another sequence than the answer's."""

import sys

STEPS = {"R": (0, 1), "L": (0, -1), "D": (1, 0), "U": (-1, 0)}
UNDO = str.maketrans("UDLR", "DURL")


def parity(board: str) -> int:
    tiles = board.replace(".", "")
    return sum(a > b for i, a in enumerate(tiles) for b in tiles[i:]) % 2


def neighbours(board: str) -> list[tuple[str, str]]:
    row, column = divmod(board.index("."), 3)
    found = []
    for move, (down, right) in STEPS.items():
        if 0 <= row + down < 3 and 0 <= column + right < 3:
            tile = board[(row + down) * 3 + column + right]
            moved = board.replace(tile, "x").replace(".", tile).replace("x", ".")
            found.append((move, moved))
    return found


def search(start: str, goal: str) -> str:
    forward, backward = {start: ""}, {goal: ""}
    paths, other_paths = forward, backward
    layer, other_layer = [start], [goal]
    while True:
        for board in layer:
            if board in other_paths:
                return forward[board] + backward[board][::-1].translate(UNDO)
        grown = []
        for board in layer:
            for move, moved in neighbours(board):
                if moved not in paths:
                    paths[moved] = paths[board] + move
                    grown.append(moved)
        paths, other_paths = other_paths, paths
        layer, other_layer = other_layer, grown


def main() -> None:
    start, goal = sys.stdin.read().split()
    if parity(start) != parity(goal):
        print(-1)
    else:
        moves = search(start, goal)
        print(len(moves), moves, sep="\n")


main()
