// Wrong: takes it for granted that the search finds the goal.
#include <cstdio>
#include <cstring>
#include <utility>

struct Entry {
    char board[10];
    int moves;
} queue[181440];
bool seen[362880];

// Marks the board, by its place among all 9! in sorted order, and says whether it is new.
bool mark(const char *board) {
    int rank = 0;
    for (int i = 0; i < 9; i++) {
        rank *= 9 - i;
        for (int j = i + 1; j < 9; j++) rank += board[j] < board[i];
    }
    return !std::exchange(seen[rank], true);
}

int fewest_moves(const char *goal) {
    mark(queue[0].board);
    for (int head = 0, tail = 1; head < tail; head++) {
        const Entry &entry = queue[head];
        if (std::strcmp(entry.board, goal) == 0) return entry.moves;
        int blank = std::strchr(entry.board, '.') - entry.board;
        for (int cell = 0; cell < 9; cell++) {
            int rows = cell / 3 - blank / 3, columns = cell % 3 - blank % 3;
            if (rows * rows + columns * columns != 1) continue;
            Entry moved = entry;
            std::swap(moved.board[blank], moved.board[cell]);
            moved.moves++;
            if (mark(moved.board)) queue[tail++] = moved;
        }
    }
    return 0;
}

int main() {
    char goal[10];
    if (std::scanf("%9s %9s", queue[0].board, goal) != 2) return 1;
    std::printf("%d\n", fewest_moves(goal));
}
