// Wrong: remembers a board by its hash alone, and so skips boards that it has never seen.
#include <cstdio>
#include <utility>
#include <vector>

using Board = unsigned long long;  // Four bits a cell.

const int BUCKETS = 10007;
int rows, columns;
bool seen[BUCKETS];

bool is_new(Board board) { return !std::exchange(seen[board % BUCKETS], true); }

int fewest_moves(Board start, Board goal) {
    std::vector<Board> layer = {start};
    is_new(start);
    for (int moves = 0; !layer.empty(); moves++) {
        std::vector<Board> next;
        for (Board board : layer) {
            if (board == goal) return moves;
            int blank = 0;
            while (board >> 4 * blank & 15) blank++;
            for (int cell : {blank - columns, blank + columns, blank - 1, blank + 1}) {
                if (cell < 0 || cell >= rows * columns) continue;
                if (cell / columns != blank / columns && cell % columns != blank % columns) continue;
                Board tile = board >> 4 * cell & 15, moved = board ^ tile << 4 * cell ^ tile << 4 * blank;
                if (is_new(moved)) next.push_back(moved);
            }
        }
        layer.swap(next);
    }
    return -1;
}

int main() {
    if (std::scanf("%d %d", &rows, &columns) != 2) return 1;
    Board start = 0, goal = 0;
    for (int cell = 0, tile; cell < rows * columns; cell++) {
        if (std::scanf("%d", &tile) != 1) return 1;
        start |= Board(tile) << 4 * cell;
        goal |= Board((cell + 1) % (rows * columns)) << 4 * cell;
    }
    std::printf("%d\n", fewest_moves(start, goal));
}
