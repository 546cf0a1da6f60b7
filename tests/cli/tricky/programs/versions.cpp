// Each row makes a version of a stack from an earlier one. Prints the elements that copying every
// version moves, the steps from each version to the next, and the elements that the pops see.
#include <cstdio>
int parent[2001], depth[2001], size[2001];
long copied, walked, seen;
int main() {
  int q, form, from;
  scanf("%d", &q);
  for (int row = 1; row <= q; row++) {
    scanf("%d %d", &form, &from);
    parent[row] = from;
    depth[row] = depth[from] + 1;
    size[row] = form == 0 ? size[from] + 1 : size[from] - (size[from] > 0);
    copied += size[from];
    if (form == 1) seen += size[from];
    for (int u = row - 1, v = from; u != v; walked++) {
      if (depth[u] > depth[v]) u = parent[u];
      else v = parent[v];
    }
  }
  printf("%ld %ld %ld\n", copied, walked, seen);
}
