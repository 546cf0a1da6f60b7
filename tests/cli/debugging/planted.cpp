// The input chooses a bug. Each is on the line that ends with its number.
#include <array>
#include <cassert>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

int table[4], grid[3][3];
volatile int zero = 0, four = 4, most = INT_MAX;
int *escaped;
void escape() { int local = 1; escaped = &local; }
int deep(int n) { return n < 0 ? 0 : deep(n + 1) + 1; } // 20

int main() {
    int bug, sink = 0, local[4] = {};
    if (scanf("%d", &bug) != 1) return 1;
    int *heap = new int[4]();
    std::vector<int> list(4), none;
    std::array<int, 4> fixed{};
    std::string word = "ab";
    char text[4];
    int *first = list.data();
    int *volatile nowhere = nullptr;
    if (bug == 1) local[four] = 1; // 1
    if (bug == 2) sink = table[four]; // 2
    if (bug == 3) table[zero - 1] = 1; // 3
    if (bug == 4) grid[0][four] = 1; // 4
    if (bug == 5) heap[four] = 1; // 5
    if (bug == 6) { delete[] heap; sink = *heap; } // 6
    if (bug == 7) { delete[] heap; delete[] heap; } // 7
    if (bug == 8) sink = list[four]; // 8
    if (bug == 9) sink = none.back(); // 9
    if (bug == 10) fixed[four] = 1; // 10
    if (bug == 11) sink = word[four]; // 11
    if (bug == 12) { list.resize(999); sink = *first; } // 12
    if (bug == 13) memset(text, 1, four + 4); // 13
    if (bug == 14) *nowhere = 1; // 14
    if (bug == 15) { escape(); sink = *escaped; } // 15
    if (bug == 16) sink = most + four; // 16
    if (bug == 17) { long long product = most * four; sink = product; } // 17
    if (bug == 18) sink = 1 << (four * 10); // 18
    if (bug == 19) sink = four / zero; // 19
    if (bug == 20) sink = deep(zero);
    printf("%d\n", sink + local[0] + text[0] * 0);
}
