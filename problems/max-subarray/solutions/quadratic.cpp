// Too slow for the full group: tries all n(n+1)/2 subarrays.
#include <cstdio>

long long a[200000];

int main() {
    int t, n;
    if (std::scanf("%d", &t) != 1) return 1;
    while (t-- > 0 && std::scanf("%d", &n) == 1) {
        for (int i = 0; i < n; i++)
            if (std::scanf("%lld", &a[i]) != 1) return 1;
        long long best = a[0];
        for (int left = 0; left < n; left++) {
            long long sum = 0;
            for (int right = left; right < n; right++) {
                sum += a[right];
                if (sum > best) best = sum;
            }
        }
        std::printf("%lld\n", best);
    }
}
