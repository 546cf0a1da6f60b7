// Prints the length of the root's second longest arm, the steps that both vertices of the queries
// climb together to meet, and the sum of the degrees of the queries' first vertices.
#include <algorithm>
#include <cstdio>
#include <vector>
std::vector<int> next[2001];
int parent[2001], depth[2001];
int height(int u) {
  int best = depth[u];
  for (int v : next[u]) {
    if (v == parent[u]) continue;
    parent[v] = u, depth[v] = depth[u] + 1;
    best = std::max(best, height(v));
  }
  return best;
}
int main() {
  int n, q, u, v;
  scanf("%d %d", &n, &q);
  while (--n) scanf("%d %d", &u, &v), next[u].push_back(v), next[v].push_back(u);
  std::vector<int> arms{0};
  for (int child : next[1]) parent[child] = depth[child] = 1, arms.push_back(height(child));
  std::sort(arms.rbegin(), arms.rend());
  long climbed = 0, degrees = 0;
  while (q--) {
    scanf("%d %d", &u, &v);
    degrees += next[u].size();
    while (depth[u] > depth[v]) u = parent[u];
    while (depth[v] > depth[u]) v = parent[v];
    for (; u != v; climbed++) u = parent[u], v = parent[v];
  }
  printf("%d %ld %ld\n", arms[1], climbed, degrees);
}
