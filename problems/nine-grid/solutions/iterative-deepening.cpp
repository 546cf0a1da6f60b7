// Too slow: with no estimate to cut it short, the search nearly triples with each move.
#include <cstdio>
#include <cstring>
#include <utility>

char board[10], goal[10];

int parity(const char *cells) {
    int inversions = 0;
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < i; j++) inversions += cells[i] != '.' && cells[j] > cells[i];
    return inversions % 2;
}

bool search(int blank, int moves_left) {
    if (moves_left == 0) return std::strcmp(board, goal) == 0;
    for (int cell = 0; cell < 9; cell++) {
        int rows = cell / 3 - blank / 3, columns = cell % 3 - blank % 3;
        if (rows * rows + columns * columns != 1) continue;
        std::swap(board[blank], board[cell]);
        if (search(cell, moves_left - 1)) return true;
        std::swap(board[blank], board[cell]);
    }
    return false;
}

int main() {
    if (std::scanf("%9s %9s", board, goal) != 2) return 1;
    int moves = -1;
    if (parity(board) == parity(goal)) {
        int blank = std::strchr(board, '.') - board;
        for (moves = 0; !search(blank, moves);) moves++;
    }
    std::printf("%d\n", moves);
}
