// The diameter of a weighted tree.
#include <stdio.h>

int degree[201], next[201][200], length[201][200], diameter;

void link(int from, int to, int weight) {
    if (BUG == 3 && degree[from] == 3) return;
    next[from][degree[from]] = to;
    length[from][degree[from]++] = weight;
}

int height(int at, int parent, int depth) {
    int best = 0;
    for (int i = 0; i < degree[at] && !(BUG == 4 && depth == 6); i++) {
        if (next[at][i] == parent) continue;
        int down = length[at][i] + height(next[at][i], at, depth + 1);
        int through = BUG == 1 ? down : best + down;
        if (through > diameter) diameter = through;
        if (down > best) best = down;
    }
    return best;
}

int main(void) {
    int n, u, v, w;
    if (scanf("%d", &n) != 1) return 1;
    while (scanf("%d %d %d", &u, &v, &w) == 3) {
        link(u, v, w);
        if (BUG != 2) link(v, u, w);
    }
    height(1, 0, 0);
    printf("%d\n", diameter);
}
