// IDA* with the walking distance, after a parity check. Knowing only how many tiles in each row belong in each row
// gives a small puzzle that bounds the vertical moves; the columns bound the horizontal ones.
#include <cstdio>
#include <unordered_map>
#include <vector>

// Three bits for each pair of a line and the line where a tile belongs.
using Counts = unsigned long long;

Counts one(int line, int home) { return 1ULL << 3 * (4 * line + home); }

struct Walk {
    struct State {
        Counts counts;
        int blank, distance;
        int next[2][4];  // By the blank's direction and the home of the tile that it meets.
    };
    std::vector<State> states;
    std::unordered_map<Counts, int> index;

    Walk(int lines, int length) {
        Counts goal = 0;
        for (int line = 0; line < lines; line++) goal += one(line, line) * (length - (line == lines - 1));
        add(goal, lines - 1, 0);
        for (size_t i = 0; i < states.size(); i++) {
            State state = states[i];
            for (int forward = 0; forward < 2; forward++) {
                int line = state.blank + (forward ? 1 : -1);
                for (int home = 0; home < lines && 0 <= line && line < lines; home++) {
                    if (!(state.counts & 7 * one(line, home))) continue;
                    Counts moved = state.counts - one(line, home) + one(state.blank, home);
                    state.next[forward][home] = add(moved, line, state.distance + 1);
                }
            }
            states[i] = state;
        }
    }

    int add(Counts counts, int blank, int distance) {
        auto entry = index.emplace(counts, states.size());
        if (entry.second) states.push_back({counts, blank, distance, {}});
        return entry.first->second;
    }
};

int rows, columns, board[4][4], home[16][2];
const Walk::State *walks[2];

bool search(int row, int column, int undo, int vertical, int horizontal, int moves_left) {
    int estimate = walks[0][vertical].distance + walks[1][horizontal].distance;
    if (estimate == 0 || estimate > moves_left) return estimate == 0;
    for (int move = 0; move < 4; move++) {
        int axis = move / 2, forward = move % 2, step = forward ? 1 : -1;
        int r = row + (axis ? 0 : step), c = column + (axis ? step : 0);
        if (move == undo || r < 0 || r >= rows || c < 0 || c >= columns) continue;
        int tile = board[row][column] = board[r][c], state[2] = {vertical, horizontal};
        state[axis] = walks[axis][state[axis]].next[forward][home[tile][axis]];
        if (search(r, c, move ^ 1, state[0], state[1], moves_left - 1)) return true;
        board[r][c] = tile;
    }
    return false;
}

int main() {
    if (std::scanf("%d %d", &rows, &columns) != 2) return 1;
    int blank = 0, inversions = 0;
    bool seen[16] = {};
    Counts by_row = 0, by_column = 0;
    for (int cell = 0; cell < rows * columns; cell++) {
        int &tile = board[cell / columns][cell % columns];
        if (std::scanf("%d", &tile) != 1) return 1;
        if (tile == 0) {
            blank = cell;
            continue;
        }
        seen[tile] = true;
        for (int larger = tile + 1; larger < 16; larger++) inversions += seen[larger];
        by_row += one(cell / columns, home[tile][0] = (tile - 1) / columns);
        by_column += one(cell % columns, home[tile][1] = (tile - 1) % columns);
    }
    int moves = -1;
    // A vertical move takes a tile past columns - 1 others.
    if ((inversions + (columns - 1) * (rows - 1 - blank / columns)) % 2 == 0) {
        Walk down(rows, columns), across(columns, rows);
        walks[0] = down.states.data();
        walks[1] = across.states.data();
        int vertical = down.index.at(by_row), horizontal = across.index.at(by_column);
        for (moves = 0; !search(blank / columns, blank % columns, -1, vertical, horizontal, moves);) moves++;
    }
    std::printf("%d\n", moves);
}
