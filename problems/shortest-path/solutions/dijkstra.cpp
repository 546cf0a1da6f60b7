// Dijkstra's algorithm with a binary heap.
#include <cstdio>
#include <queue>
#include <vector>

struct Road {
    int to, length;
};

int main() {
    int n, m, s, t;
    if (std::scanf("%d %d %d %d", &n, &m, &s, &t) != 4) return 1;
    std::vector<std::vector<Road>> roads(n + 1);
    for (int u, v, w; m-- > 0 && std::scanf("%d %d %d", &u, &v, &w) == 3;) roads[u].push_back({v, w});
    std::vector<long long> distance(n + 1, -1);
    // The queue gives its largest entry first, so it holds distances negated.
    std::priority_queue<std::pair<long long, int>> queue;
    queue.push({0, s});
    while (!queue.empty()) {
        long long reached = -queue.top().first;
        int town = queue.top().second;
        queue.pop();
        if (distance[town] != -1) continue;
        distance[town] = reached;
        for (Road road : roads[town]) queue.push({-(reached + road.length), road.to});
    }
    std::printf("%lld\n", distance[t]);
}
