// Starts from 0, which is wrong when every number is negative.
#include <iostream>

int main() {
    long long n, value, best = 0;
    std::cin >> n;
    while (std::cin >> value)
        if (value > best) best = value;
    std::cout << best << "\n";
}
