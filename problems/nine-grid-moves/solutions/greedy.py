"""Wrong: always goes on from the board that looks nearest, so its way is too long."""

import heapq
import sys

STEPS = {"R": (0, 1), "L": (0, -1), "D": (1, 0), "U": (-1, 0)}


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
    queue = [(0, start, "")]
    seen = {start}
    while True:
        _, board, moves = heapq.heappop(queue)
        if board == goal:
            return moves
        for move, moved in neighbours(board):
            if moved not in seen:
                seen.add(moved)
                misplaced = sum(moved[cell] != goal[cell] for cell in range(9))
                heapq.heappush(queue, (misplaced, moved, moves + move))


def main() -> None:
    start, goal = sys.stdin.read().split()
    if parity(start) != parity(goal):
        print(-1)
    else:
        moves = search(start, goal)
        print(len(moves), moves, sep="\n")


main()
