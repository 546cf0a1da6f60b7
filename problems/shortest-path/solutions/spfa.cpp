// Too slow: Bellman-Ford with a queue is quick on random graphs, but quadratic on generators/ladder.py's.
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
    std::vector<bool> queued(n + 1);
    std::queue<int> queue;
    distance[s] = 0;
    for (queue.push(s); !queue.empty(); queue.pop()) {
        int town = queue.front();
        queued[town] = false;
        for (Road road : roads[town]) {
            long long reached = distance[town] + road.length;
            if (distance[road.to] != -1 && distance[road.to] <= reached) continue;
            distance[road.to] = reached;
            if (!queued[road.to]) queue.push(road.to);
            queued[road.to] = true;
        }
    }
    std::printf("%lld\n", distance[t]);
}
