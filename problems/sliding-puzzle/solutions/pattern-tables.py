"""IDA* with three additive pattern tables, after a parity check.

Cells are numbered 4 * row + column on every board. A table's index has a hex digit for
each of its tiles: the tile's cell. A set of indices is one long integer, so a shift
moves a tile in all of them at once, and Python builds the tables in a moment.
"""

import sys

# The table that a tile is in, by the cell where the tile belongs.
TABLE_OF = [0, 0, 0, 1, 0, 0, 1, 1, 2, 2, 1, 1, 2, 2, 2]
KEY = (1 << 20) - 1


def with_digit_zero(unit: int, size: int) -> int:
    indices, period = (1 << unit) - 1, 16 * unit
    while period < size:
        indices |= indices << period
        period *= 2
    return indices


def build_table(homes: list[int], cells: list[int]) -> bytes:
    """The fewest moves that take these tiles home, were they alone on the board."""
    size = 16 ** len(homes)
    moves = []
    clashes = 0
    taken = dict.fromkeys(cells, 0)
    for digit in range(len(homes)):
        unit = 1 << 4 * digit
        zero = with_digit_zero(unit, size)
        can_go = {1: 0, 4: 0}
        for cell in cells:
            here = zero << cell * unit
            clashes |= taken[cell] & here
            taken[cell] |= here
            if cell % 4 < 3 and cell + 1 in cells:
                can_go[1] |= here
            if cell + 4 in cells:
                can_go[4] |= here
        moves += [(step * unit, allowed) for step, allowed in can_go.items()]

    layer = 1 << sum(home << 4 * digit for digit, home in enumerate(homes))
    unseen = ((1 << size) - 1) ^ clashes
    distance = 0
    bit_planes = [0] * 5
    while layer:
        unseen ^= layer
        for bit in range(5):
            if distance >> bit & 1:
                bit_planes[bit] |= layer
        reached = 0
        for shift, allowed in moves:
            reached |= (layer & allowed) << shift | (layer >> shift) & allowed
        layer = reached & unseen
        distance += 1

    table = 0
    for bit, plane in enumerate(bit_planes):
        spread = bytes.maketrans(b"01", bytes([0, 1 << bit]))
        table |= int.from_bytes(f"{plane:b}".encode().translate(spread), "big")
    return table.to_bytes(size, "little")


def fewest_moves(rows: int, columns: int, tiles: list[int]) -> int:
    cells = [4 * row + column for row in range(rows) for column in range(columns)]
    homes = [[home for home in cells[:-1] if TABLE_OF[home] == t] for t in range(3)]
    first, second, third = (build_table(group, cells) for group in homes)

    def mirror(cell: int) -> int:
        """A square board flipped over its diagonal is as far from solved."""
        return cell % 4 * 4 + cell // 4 if rows == columns else cell

    def weight(home: int) -> int:
        table = TABLE_OF[home]
        return 1 << 20 * table + 4 * homes[table].index(home)

    # The three indices, of 20 bits each, make one key: a weighted sum of cells.
    board = [(0, 0)] * 16
    key = mirrored_key = 0
    for index, tile in enumerate(tiles):
        if tile:
            cell, home = cells[index], cells[tile - 1]
            board[cell] = weight(home), weight(mirror(home))
            key += board[cell][0] * cell
            mirrored_key += board[cell][1] * mirror(cell)
    neighbours = [
        [
            (b, a - b, mirror(a) - mirror(b))
            for b in cells
            if abs(a // 4 - b // 4) + abs(a % 4 - b % 4) == 1
        ]
        for a in range(16)
    ]

    def search(blank: int, previous: int, key: int, mirrored: int, left: int) -> bool:
        if left == 0:
            return key == goal
        for cell, step, mirrored_step in neighbours[blank]:
            if cell == previous:
                continue
            tile = board[cell]
            a = key + tile[0] * step
            if first[a & KEY] + second[a >> 20 & KEY] + third[a >> 40] >= left:
                continue
            b = mirrored + tile[1] * mirrored_step
            if first[b & KEY] + second[b >> 20 & KEY] + third[b >> 40] >= left:
                continue
            board[blank] = tile
            if search(cell, blank, a, b, left - 1):
                return True
            board[cell] = tile
        return False

    goal = sum(weight(home) * home for home in cells[:-1])
    blank = cells[tiles.index(0)]
    moves = (rows + columns + blank // 4 + blank % 4) % 2
    while not search(blank, blank, key, mirrored_key, moves):
        moves += 2
    return moves


def is_solvable(rows: int, columns: int, tiles: list[int]) -> bool:
    """A vertical move takes a tile past columns - 1 others."""
    inversions = sum(a > b > 0 for i, a in enumerate(tiles) for b in tiles[i:])
    rows_to_go = rows - 1 - tiles.index(0) // columns
    return (inversions + (columns - 1) * rows_to_go) % 2 == 0


def main() -> None:
    rows, columns, *tiles = map(int, sys.stdin.read().split())
    solvable = is_solvable(rows, columns, tiles)
    print(fewest_moves(rows, columns, tiles) if solvable else -1)


main()
