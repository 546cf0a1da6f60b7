// The best sum of a non-empty run, and the number of inversions.
#include <stdio.h>

int main(void) {
    static long long a[1000];
    int n, inversions = 0;
    if (scanf("%d", &n) != 1) return 1;
    if (BUG == 4 && n > 20) n = 20;
    long long best = BUG == 1 ? 0 : -2000000000, here = 0;
    for (int i = 0; i < n && scanf("%lld", &a[i]) == 1; i++) {
        here = (here > 0 ? here : 0) + a[i];
        if (BUG == 2) here = (int)here;
        if (here > best) best = here;
        for (int j = 0; j < i; j++) inversions += BUG == 3 ? a[j] >= a[i] : a[j] > a[i];
    }
    printf("%lld %d\n", best, inversions);
}
