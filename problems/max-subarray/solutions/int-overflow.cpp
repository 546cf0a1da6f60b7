// Wrong: keeps the sum in 32 bits, which three large numbers overflow.
#include <cstdio>

int main() {
    int t, n, value;
    if (std::scanf("%d", &t) != 1) return 1;
    while (t-- > 0 && std::scanf("%d", &n) == 1) {
        int ending_here = 0, best = -1000000000;
        while (n-- > 0 && std::scanf("%d", &value) == 1) {
            // Unsigned, so that it wraps in the same way under every compiler.
            ending_here = unsigned(ending_here > 0 ? ending_here : 0) + value;
            if (ending_here > best) best = ending_here;
        }
        std::printf("%d\n", best);
    }
}
