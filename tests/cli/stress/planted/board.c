// The fewest moves that solve a 3x3 board, or -1.
#include <stdio.h>
#include <stdlib.h>

int tile[9];

int steps(int a, int b) { return abs(a / 3 - b / 3) + abs(a % 3 - b % 3); }

int solves(int blank, int from, int left) {
    int estimate = 0;
    for (int i = 0; i < 9; i++) estimate += tile[i] ? steps(i, tile[i] - 1) : 0;
    if (estimate == 0 || estimate > left) return estimate == 0;
    for (int to = 0; to < 9; to++) {
        if (steps(blank, to) != 1 || to == from) continue;
        tile[blank] = tile[to], tile[to] = 0;
        if (solves(to, blank, left - 1)) return 1;
        tile[to] = tile[blank], tile[blank] = 0;
    }
    return 0;
}

int main(void) {
    int blank = 0, inversions = 0, moves = 0;
    for (int i = 0; i < 9 && scanf("%d", &tile[i]) == 1; i++) {
        if (!tile[i]) blank = i;
        for (int j = 0; j < i; j++) inversions += tile[i] && tile[j] > tile[i];
    }
    if (inversions % 2) return puts("-1") < 0;
    while (!(BUG == 1 && moves == 12) && !solves(blank, -1, moves)) moves++;
    printf("%d\n", moves + (BUG == 2 && blank == 0));
}
