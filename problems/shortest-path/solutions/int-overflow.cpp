// Wrong: keeps distances in 32 bits, which five long roads overflow even when unsigned.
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
    std::vector<bool> done(n + 1);
    // The queue gives its largest entry first, so it holds distances complemented.
    std::priority_queue<std::pair<unsigned, int>> queue;
    queue.push({~0u, s});
    while (!queue.empty() && queue.top().second != t) {
        unsigned reached = ~queue.top().first;
        int town = queue.top().second;
        queue.pop();
        if (done[town]) continue;
        done[town] = true;
        for (Road road : roads[town]) queue.push({~(reached + road.length), road.to});
    }
    std::printf("%lld\n", queue.empty() ? -1LL : ~queue.top().first);
}
