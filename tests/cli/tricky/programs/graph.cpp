// Prints how many vertices s reaches, and the edges that are scanned by SPFA and by Dijkstra's
// algorithm when it does not skip old entries.
#include <cstdio>
#include <queue>
#include <vector>
const long FAR = 1L << 60;
std::vector<std::pair<int, long>> next[4001];
int main() {
  int n, m, s, u, v, w;
  scanf("%d %d %d", &n, &m, &s);
  while (m--) scanf("%d %d %d", &u, &v, &w), next[u].push_back({v, w});
  long reached = 0, spfa = 0, stale = 0;
  std::vector<long> distance(n + 1, FAR);
  std::vector<bool> waits(n + 1);
  std::queue<int> queue;
  distance[s] = 0;
  for (queue.push(s); !queue.empty(); queue.pop()) {
    u = queue.front(), waits[u] = false;
    for (auto [to, weight] : next[u]) {
      spfa++;
      if (distance[u] + weight >= distance[to]) continue;
      distance[to] = distance[u] + weight;
      if (!waits[to]) waits[to] = true, queue.push(to);
    }
  }
  for (long length : distance) reached += length < FAR;
  distance.assign(n + 1, FAR), distance[s] = 0;
  std::priority_queue<std::pair<long, int>> heap;
  heap.push({0, s});
  while (!heap.empty()) {
    u = heap.top().second, heap.pop();
    for (auto [to, weight] : next[u]) {
      stale++;
      if (distance[u] + weight >= distance[to]) continue;
      distance[to] = distance[u] + weight, heap.push({-distance[to], to});
    }
  }
  printf("%ld %ld %ld\n", reached, spfa, stale);
}
