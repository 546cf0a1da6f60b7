// Prints the most keys in one bucket of an unordered_set, and the comparisons of Hoare's quicksort
// with the middle element as its pivot.
#include <cstdio>
#include <unordered_set>
int a[16000];
long steps;
void sort(int low, int high) {
  int i = low, j = high, pivot = a[(low + high) / 2];
  while (i <= j) {
    while (steps++, a[i] < pivot) i++;
    while (steps++, a[j] > pivot) j--;
    if (i <= j) std::swap(a[i++], a[j--]);
  }
  if (low < j) sort(low, j);
  if (i < high) sort(i, high);
}
int main() {
  int n;
  scanf("%d", &n);
  std::unordered_set<int> keys;
  for (int i = 0; i < n; i++) scanf("%d", a + i), keys.insert(a[i]);
  sort(0, n - 1);
  printf("%zu %ld\n", keys.bucket_size(keys.bucket(a[n - 1])), steps);
}
