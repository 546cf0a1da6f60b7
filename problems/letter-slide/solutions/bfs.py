"""Lists every board that can be reached, then looks each query up."""

import sys

NEIGHBOURS = [(1, 3), (0, 2, 4), (1, 5), (0, 4), (1, 3, 5), (2, 4)]


def reachable(start: str) -> set[str]:
    seen = {start}
    queue = [start]
    for board in queue:
        for cell in NEIGHBOURS[board.index("*")]:
            letter = board[cell]
            moved = board.translate(str.maketrans(letter + "*", "*" + letter))
            if moved not in seen:
                seen.add(moved)
                queue.append(moved)
    return seen


def main() -> None:
    boards = reachable("ABCDE*")
    for query in sys.stdin.read().split()[1:]:
        print(int(query in boards))


main()
