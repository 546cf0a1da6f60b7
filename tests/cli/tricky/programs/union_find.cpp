// Prints the steps of two plain union-finds. One keeps the first root of a pair, and one the second.
#include <cstdio>
int parent[2][8001];
long steps[2];
int root(int side, int u) {
  for (; parent[side][u]; steps[side]++) u = parent[side][u];
  return u;
}
int main() {
  int n, q, pair[2];
  for (scanf("%d %d", &n, &q); q--;) {
    scanf("%d %d", pair, pair + 1);
    for (int side = 0; side < 2; side++) {
      int kept = root(side, pair[side]), other = root(side, pair[1 - side]);
      if (kept != other) parent[side][other] = kept;
    }
  }
  printf("%ld %ld\n", steps[0], steps[1]);
}
