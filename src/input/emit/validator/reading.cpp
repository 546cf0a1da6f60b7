#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

typedef long long Int;
typedef std::vector<Int> Ints;

// The result of checked arithmetic. No comparison holds for one that overflowed or divided by zero.
struct Num {
    __int128 value;
    bool known;
    Num(__int128 value = 0, bool known = true) : value(value), known(known) {}
};

#define CHECKED(op, builtin)                                           \
    inline Num operator op(Num a, Num b) {                             \
        __int128 result;                                               \
        bool overflows = builtin(a.value, b.value, &result);           \
        return Num(result, a.known && b.known && !overflows);          \
    }
CHECKED(+, __builtin_add_overflow)
CHECKED(-, __builtin_sub_overflow)
CHECKED(*, __builtin_mul_overflow)
#define COMPARISON(op) \
    inline bool operator op(Num a, Num b) { return a.known && b.known && a.value op b.value; }
COMPARISON(<)
COMPARISON(<=)
COMPARISON(==)
COMPARISON(!=)

// Division rounds down.
inline Num operator/(Num a, Num b) {
    if (!a.known || !(b != 0)) return Num(0, false);
    if (b == -1) return 0 - a;
    return a.value / b.value - (a.value % b.value != 0 && (a.value < 0) != (b.value < 0));
}
inline Num operator%(Num a, Num b) { return a - a / b * b; }
inline Num least(Num a, Num b) { return Num(std::min(a.value, b.value), a.known && b.known); }
inline Num most(Num a, Num b) { return Num(std::max(a.value, b.value), a.known && b.known); }
inline Num magnitude(Num a) { return most(a, 0 - a); }
inline Num power(Num base, Num exponent) {
    if (!(0 <= exponent) || !base.known) return Num(0, false);
    if (exponent == 0) return 1;
    Num half = power(base, exponent / 2);
    return exponent.value % 2 ? half * half * base : half * half;
}

std::string text;
size_t at = 0, word_start = 0;
bool line_begun = false;
// The first byte of the separator that ends the next word, or -1.
int stop_at = -1;
const char *subject = "the input";
// What has been read, in one spelling, while rows are being compared.
std::string record;
int recording = 0;

inline void require(bool holds, const char *what) {
    if (holds) return;
    Int line = 1 + std::count(text.begin(), text.begin() + word_start, '\n');
    std::fprintf(stderr, "line %lld: %s: expected %s\n", line, subject, what);
    std::exit(43);
}

inline void load_input() {
    static char block[1 << 16];
    for (size_t size; (size = std::fread(block, 1, sizeof block, stdin)) > 0;) text.append(block, size);
}

inline bool at_line_end() { return at == text.size() || text[at] == '\n'; }

inline void end_line() {
    word_start = at;
    require(text[at] == '\n', "the end of the line");
    ++at;
    line_begun = false;
    if (recording) record += '\n';
}

inline std::string raw_word() {
    word_start = at;
    if (line_begun) require(text[at++] == ' ', "a blank and another word");
    size_t start = at;
    while (!at_line_end() && text[at] != ' ' && text[at] != '\t' && text[at] != '\r') {
        if (at > start && (unsigned char)text[at] == stop_at) break;
        ++at;
    }
    require(at > start, "a word");
    line_begun = true;
    return text.substr(start, at - start);
}

inline std::string read_word() {
    std::string word = raw_word();
    if (recording) record += word + ' ';
    return word;
}

// Fixed text that shares a word with the value before it, after it, or both.
inline void read_separator(const std::string &separator, bool joins_previous, bool joins_next) {
    word_start = at, stop_at = -1;
    if (line_begun && !joins_previous) require(text[at++] == ' ', "a blank and another word");
    require(text.compare(at, separator.size(), separator) == 0, separator.c_str());
    at += separator.size();
    line_begun = !joins_next;
}

// A number with at most `digits` digits after the point, times 10 to the power `digits`.
inline Int read_number(size_t digits = 0) {
    std::string word = raw_word();
    size_t first = word[0] == '-', point = std::min(word.find('.'), word.size());
    size_t fraction = point < word.size() ? word.size() - point - 1 : 0;
    require(point > first && (word[first] != '0' || point == first + 1), "a number with no leading zero");
    require(point == word.size() || (fraction >= 1 && fraction <= digits), "fewer digits after the point");
    require(point <= 20, "a number that fits in 64 bits");
    __int128 value = 0;
    for (size_t place = first; place < word.size(); ++place) {
        if (place == point) continue;
        require(word[place] >= '0' && word[place] <= '9', "a number");
        value = value * 10 + (word[place] - '0');
    }
    for (; fraction < digits; ++fraction) value *= 10;
    require(!first || value != 0, "0 with no sign");
    if (first) value = -value;
    require(value == Int(value), "a number that fits in 64 bits");
    if (recording) record += std::to_string(Int(value)) + ' ';
    return Int(value);
}

inline Int size_of(Num size) {
    require(0 <= size && size <= LARGEST_SIZE, "a size that can be");
    return Int(size.value);
}

inline Ints read_numbers(Int count) {
    Ints numbers;
    while (count--) numbers.push_back(read_number());
    return numbers;
}

inline Ints read_rest_of_line() {
    Ints numbers;
    while (!at_line_end()) numbers.push_back(read_number());
    return numbers;
}

inline Ints read_letters(Int count) {
    std::string word = count ? read_word() : "";
    require(count < 0 || Int(word.size()) == count, "a word of the stated length");
    return Ints(word.begin(), word.end());
}

inline Ints read_grid(Int height, Int width, Ints (*read_row)(Int)) {
    Ints cells;
    for (; height--; end_line())
        for (Int cell : read_row(width)) cells.push_back(cell);
    return cells;
}

inline bool all_within(const Ints &numbers, Num lo, Num hi) {
    return std::all_of(numbers.begin(), numbers.end(), [&](Int number) { return lo <= number && number <= hi; });
}

inline bool all_among(const Ints &letters, const std::string &alphabet) {
    auto is_known = [&](Int letter) { return alphabet.find(char(letter)) != std::string::npos; };
    return std::all_of(letters.begin(), letters.end(), is_known);
}

inline Num count_of(const Ints &numbers, Int wanted) { return std::count(numbers.begin(), numbers.end(), wanted); }

template <class Item>
bool distinct(std::vector<Item> items) {
    std::sort(items.begin(), items.end());
    return std::adjacent_find(items.begin(), items.end()) == items.end();
}

// The row and the column count from 1.
inline bool cell_is(const Ints &cells, Int width, Num row, Num column, Int wanted) {
    if (cells.empty() || !(1 <= row && row <= Int(cells.size()) / width && 1 <= column && column <= width)) return false;
    return cells[Int(row.value - 1) * width + Int(column.value - 1)] == wanted;
}

inline bool border_is(const Ints &cells, Int width, Int wanted) {
    for (Int cell = 0, count = cells.size(); cell < count; ++cell) {
        bool inside = width <= cell && cell < count - width && cell % width != 0 && cell % width != width - 1;
        if (!inside && cells[cell] != wanted) return false;
    }
    return true;
}

inline bool is_permutation_from(const Ints &numbers, Int base) {
    return all_within(numbers, base, Num(base) + numbers.size() - 1) && distinct(numbers);
}

inline bool rising(const Ints &numbers) { return std::is_sorted(numbers.begin(), numbers.end()); }
inline bool falling(const Ints &numbers) { return std::is_sorted(numbers.rbegin(), numbers.rend()); }
inline bool palindrome(const Ints &letters) { return std::equal(letters.begin(), letters.end(), letters.rbegin()); }

inline bool zigzag(const Ints &numbers) {
    for (size_t next = 1; next < numbers.size(); ++next)
        if (next % 2 ? numbers[next - 1] > numbers[next] : numbers[next - 1] < numbers[next]) return false;
    return true;
}

// Whether the cells of each colour are alike, apart from the `counted` letters. A width of 0 gives one colour.
inline bool coloured(const Ints &cells, Int width, const std::string &counted = "") {
    const Int *first[2] = {nullptr, nullptr};
    for (Int cell = 0; cell < Int(cells.size()); ++cell) {
        if (std::count(counted.begin(), counted.end(), cells[cell])) continue;
        const Int *&model = first[width ? (cell / width + cell % width) % 2 : 0];
        if (!model) model = &cells[cell];
        if (*model != cells[cell]) return false;
    }
    return true;
}

inline bool periodic(const Ints &letters) {
    std::vector<size_t> border(letters.size() + 1);
    for (size_t end = 1, length = 0; end < letters.size(); border[++end] = length) {
        while (length && letters[length] != letters[end]) length = border[length];
        length += letters[length] == letters[end];
    }
    return letters.size() - border.back() <= std::max<size_t>(letters.size() / 2, 1);
}

inline bool one_cycle(const Ints &permutation, Int base) {
    size_t length = 1;
    for (Int place = 0; !permutation.empty() && (place = permutation[place] - base) != 0;) ++length;
    return length >= permutation.size();
}

inline bool balanced(const Ints &letters) {
    const std::string brackets = "()[]{}<>";
    std::vector<size_t> open;
    for (Int letter : letters) {
        size_t kind = brackets.find(char(letter));
        if (kind == std::string::npos) continue;
        if (kind % 2 == 0) open.push_back(kind);
        else if (open.empty() || open.back() + 1 != kind) return false;
        else open.pop_back();
    }
    return open.empty();
}
