inline Num common_divisor(Num a, Num b) {
    if (!a.known || !b.known) return Num(0, false);
    return b == 0 ? magnitude(a) : common_divisor(b, a % b);
}

// 1 for a prime below 2^64, and otherwise 0. With these bases the Miller-Rabin test is exact.
inline Num primality(Num number) {
    if (!(2 <= number) || number.value >> 64) return Num(0, number.known);
    typedef unsigned __int128 Wide;
    Wide n = number.value, odd = n - 1;
    while (odd % 2 == 0) odd /= 2;
    for (Wide base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        Wide result = 1;
        for (Wide left = odd; left; left /= 2, base = base * base % n)
            if (left % 2) result = result * base % n;
        bool passes = result == 1;
        for (Wide exponent = odd; exponent < n - 1; exponent *= 2, result = result * result % n)
            passes = passes || result == n - 1;
        if (!passes) return 0;
    }
    return 1;
}

inline Int sum_of(const Ints &numbers) {
    __int128 sum = 0;
    for (Int number : numbers) sum += number;
    require(sum == Int(sum), "a sum that fits in 64 bits");
    return Int(sum);
}

inline Int min_of(const Ints &numbers) { return numbers.empty() ? 0 : *std::min_element(numbers.begin(), numbers.end()); }
inline Int max_of(const Ints &numbers) { return numbers.empty() ? 0 : *std::max_element(numbers.begin(), numbers.end()); }

// Whether each number is in one of the ranges.
inline bool all_listed(const Ints &numbers, const std::vector<std::pair<Num, Num>> &ranges) {
    for (Int number : numbers) {
        bool found = false;
        for (const auto &range : ranges) found = found || (range.first <= number && number <= range.second);
        if (!found) return false;
    }
    return true;
}
