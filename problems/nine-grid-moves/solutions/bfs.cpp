// Breadth-first search, in which each board remembers the move that led to it.
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <utility>

struct Entry {
    char board[10], move;
    int parent, moves;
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

void print_moves(int index) {
    char word[32] = {};
    std::printf("%d\n", queue[index].moves);
    for (; index > 0; index = queue[index].parent) word[queue[index].moves - 1] = queue[index].move;
    if (word[0]) std::puts(word);
}

int main() {
    char goal[10];
    if (std::scanf("%9s %9s", queue[0].board, goal) != 2) return 1;
    mark(queue[0].board);
    for (int head = 0, tail = 1; head < tail; head++) {
        if (std::strcmp(queue[head].board, goal) == 0) {
            print_moves(head);
            return 0;
        }
        int blank = std::strchr(queue[head].board, '.') - queue[head].board;
        for (char move : {'U', 'D', 'L', 'R'}) {
            int row = blank / 3 + (move == 'D') - (move == 'U'), column = blank % 3 + (move == 'R') - (move == 'L');
            if (row < 0 || row > 2 || column < 0 || column > 2) continue;
            Entry moved = queue[head];
            std::swap(moved.board[blank], moved.board[row * 3 + column]);
            moved.move = move;
            moved.parent = head;
            moved.moves++;
            if (mark(moved.board)) queue[tail++] = moved;
        }
    }
    std::puts("-1");
}
