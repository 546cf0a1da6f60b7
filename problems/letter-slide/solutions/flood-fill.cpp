// A depth-first search that marks boards, not cells.
#include <cstdio>
#include <utility>

char board[] = "ABCDE*";
bool reached[6 * 6 * 6 * 6 * 6 * 6];

int code(const char *cells) {
    int value = 0;
    for (int i = 0; i < 6; i++) value = value * 6 + (cells[i] == '*' ? 5 : cells[i] - 'A');
    return value;
}

void fill(int blank) {
    if (reached[code(board)]) return;
    reached[code(board)] = true;
    for (int cell = 0; cell < 6; cell++) {
        int rows = cell / 3 - blank / 3, columns = cell % 3 - blank % 3;
        if (rows * rows + columns * columns != 1) continue;
        std::swap(board[blank], board[cell]);
        fill(cell);
        std::swap(board[blank], board[cell]);
    }
}

int main() {
    fill(5);
    int n;
    char query[8];
    if (std::scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && std::scanf("%7s", query) == 1) std::printf("%d\n", reached[code(query)]);
}
