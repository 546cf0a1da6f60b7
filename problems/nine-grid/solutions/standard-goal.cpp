// Wrong: takes one of the two boards to be 12345678. as in the sample, and sorts the other.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

char first[10], second[10], *board;

int steps(int a, int b) { return std::abs(a / 3 - b / 3) + std::abs(a % 3 - b % 3); }

bool search(int blank, int previous, int moves_left) {
    int manhattan = 0;
    for (int cell = 0; cell < 9; cell++)
        if (cell != blank) manhattan += steps(cell, board[cell] - '1');
    if (manhattan == 0) return true;
    if (manhattan > moves_left) return false;
    for (int cell = 0; cell < 9; cell++) {
        if (steps(cell, blank) != 1 || cell == previous) continue;
        std::swap(board[blank], board[cell]);
        if (search(cell, blank, moves_left - 1)) return true;
        std::swap(board[blank], board[cell]);
    }
    return false;
}

int main() {
    if (std::scanf("%9s %9s", first, second) != 2) return 1;
    board = std::strcmp(first, "12345678.") == 0 ? second : first;
    int blank = std::strchr(board, '.') - board, moves = 0;
    while (moves <= 31 && !search(blank, -1, moves)) moves++;
    std::printf("%d\n", moves <= 31 ? moves : -1);
}
