// Wrong: keeps a refuted guess in the range and rounds down, so it can miss n itself.
#include <cstdio>

int main() {
    int low = 1, high;
    if (std::scanf("%d", &high) != 1) return 1;
    for (;;) {
        int guess = low + (high - low) / 2;
        std::printf("%d\n", guess);
        std::fflush(stdout);
        char reply[16];
        if (std::scanf("%15s", reply) != 1 || reply[0] == 'c') return 0;
        if (reply[0] == 'h') low = guess;
        else high = guess - 1;
    }
}
