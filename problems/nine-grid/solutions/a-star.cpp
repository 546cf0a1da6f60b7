// A* with the Manhattan distance, after a parity check.
#include <cstdio>
#include <cstdlib>
#include <queue>
#include <set>
#include <string>
#include <tuple>

int steps(int a, int b) { return std::abs(a / 3 - b / 3) + std::abs(a % 3 - b % 3); }

int parity(const std::string &board) {
    int inversions = 0;
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < i; j++) inversions += board[i] != '.' && board[j] > board[i];
    return inversions % 2;
}

int manhattan(const std::string &board, const std::string &goal) {
    int sum = 0;
    for (int cell = 0; cell < 9; cell++)
        if (board[cell] != '.') sum += steps(cell, goal.find(board[cell]));
    return sum;
}

int fewest_moves(const std::string &start, const std::string &goal) {
    if (parity(start) != parity(goal)) return -1;
    // The queue gives its largest entry first: the lowest estimate, then the most moves made.
    std::priority_queue<std::tuple<int, int, std::string>> open;
    std::set<std::string> closed;
    open.emplace(-manhattan(start, goal), 0, start);
    for (;;) {
        int moves = std::get<1>(open.top());
        std::string board = std::get<2>(open.top());
        open.pop();
        if (board == goal) return moves;
        if (!closed.insert(board).second) continue;
        int blank = board.find('.');
        for (int cell = 0; cell < 9; cell++) {
            if (steps(cell, blank) != 1) continue;
            std::string moved = board;
            std::swap(moved[blank], moved[cell]);
            open.emplace(-(moves + 1 + manhattan(moved, goal)), moves + 1, moved);
        }
    }
}

int main() {
    char start[16], goal[16];
    if (std::scanf("%15s %15s", start, goal) != 2) return 1;
    std::printf("%d\n", fewest_moves(start, goal));
}
