// Wrong: marks the cells that the blank has visited, as in a maze. Most boards
// need the blank to come back to a cell. It passes the sample.
#include <cstdio>
#include <cstring>
#include <utility>

char board[] = "ABCDE*", query[8];
bool visited[6];

bool search(int blank) {
    if (std::strcmp(board, query) == 0) return true;
    visited[blank] = true;
    bool found = false;
    for (int cell = 0; cell < 6 && !found; cell++) {
        int rows = cell / 3 - blank / 3, columns = cell % 3 - blank % 3;
        if (rows * rows + columns * columns != 1 || visited[cell]) continue;
        std::swap(board[blank], board[cell]);
        found = search(cell);
        std::swap(board[blank], board[cell]);
    }
    visited[blank] = false;
    return found;
}

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && std::scanf("%7s", query) == 1) std::printf("%d\n", search(5));
}
