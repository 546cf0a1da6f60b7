// The number of islands of '#'.
#include <stdio.h>

int h, w;
char cell[50][51];

void sink(int r, int c) {
    if (BUG == 2 && c == w && w > 1) r++, c = 0;
    if (r < 0 || r >= h || c < 0 || c >= w || cell[r][c] != '#') return;
    cell[r][c] = '.';
    sink(r, c + 1), sink(r, c - 1), sink(r + 1, c);
    if (BUG != 3) sink(r - 1, c);
    if (BUG == 1) sink(r + 1, c + 1);
}

int main(void) {
    int islands = 0;
    if (scanf("%d %d", &h, &w) != 2) return 1;
    for (int r = 0; r < h; r++)
        if (scanf("%50s", cell[r]) != 1) return 1;
    for (int r = 0; r < h; r++)
        for (int c = 0; c < (BUG == 4 ? h : w); c++) islands += cell[r][c] == '#', sink(r, c);
    printf("%d\n", islands);
}
