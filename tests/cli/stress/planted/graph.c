// The shortest way from s to t in an undirected graph with parallel edges, or -1.
#include <stdio.h>

int weight[101][101], distance[101], done[101];

void link(int from, int to, int w) {
    if (BUG == 2 || !weight[from][to] || w < weight[from][to]) weight[from][to] = w;
}

int main(void) {
    int n, m, s, t, u, v, w;
    if (scanf("%d %d %d %d", &n, &m, &s, &t) != 4) return 1;
    while (scanf("%d %d %d", &u, &v, &w) == 3) {
        link(u, v, w);
        if (BUG != 1) link(v, u, w);
    }
    for (v = 1; v <= n; v++) distance[v] = v == s ? 0 : -1;
    for (u = s; u;) {
        done[u] = 1;
        for (v = 1; v <= n; v++) {
            int through = distance[u] + weight[u][v];
            if (weight[u][v] && (distance[v] < 0 || (BUG != 3 && through < distance[v]))) distance[v] = through;
        }
        for (u = 0, v = 1; v <= n; v++)
            if (!done[v] && distance[v] >= 0 && (!u || distance[v] < distance[u])) u = v;
    }
    printf("%d\n", distance[t]);
}
