#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string read_all(std::istream &stream) {
    std::ostringstream text;
    text << stream.rdbuf();
    return text.str();
}

// Without blanks at line ends and blank lines at the end.
std::string trimmed_lines(const std::string &text) {
    std::string kept;
    for (char c : text + '\n') {
        while (c == '\n' && !kept.empty() && (kept.back() == ' ' || kept.back() == '\t' || kept.back() == '\r'))
            kept.pop_back();
        kept += c;
    }
    while (!kept.empty() && kept.back() == '\n') kept.pop_back();
    return kept;
}

// The run of white space, or of anything else, that starts at `at`.
std::string take(const std::string &text, size_t &at, bool space) {
    size_t start = at;
    while (at < text.size() && is_space(text[at]) == space) ++at;
    return text.substr(start, at - start);
}

bool read_number(const std::string &token, double &number) {
    if (token.empty() || token.find_first_not_of("0123456789+-.eE") != std::string::npos) return false;
    char *end;
    number = std::strtod(token.c_str(), &end);
    return *end == '\0' && std::isfinite(number);
}

bool same_token(std::string answer, std::string output) {
    if (IGNORE_CASE)
        for (std::string *token : {&answer, &output})
            for (char &c : *token) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
    if (answer == output) return true;
    double expected, actual;
    if (!read_number(answer, expected) || !read_number(output, actual)) return false;
    double error = std::fabs(expected - actual) - SLACK * std::fmax(std::fabs(expected), std::fabs(actual));
    return (ABSOLUTE >= 0 && error <= ABSOLUTE) || (RELATIVE >= 0 && error <= RELATIVE * std::fabs(expected));
}

bool same(const std::string &answer, const std::string &output) {
    if (MODE == EXACT) return answer == output;
    if (MODE == LINES) return trimmed_lines(answer) == trimmed_lines(output);
    for (size_t a = 0, o = 0; a < answer.size() || o < output.size();) {
        if (take(answer, a, true) != take(output, o, true) && KEEP_SPACING) return false;
        if (!same_token(take(answer, a, false), take(output, o, false))) return false;
    }
    return true;
}

}  // namespace

int main(int argc, char **argv) {
    if (argc < 4) return 3;
    std::ifstream answer(argv[KATTIS ? 2 : 3], std::ios::binary), output;
    if (!KATTIS) output.open(argv[2], std::ios::binary);
    if (!answer) return 3;
    std::ios::sync_with_stdio(false);
    bool right = same(read_all(answer), KATTIS ? read_all(std::cin) : read_all(output));
    const char *message = right ? "the output matches the answer\n" : "the output differs from the answer\n";
    if (KATTIS) {
        std::ofstream(std::string(argv[3]) + "/judgemessage.txt") << message;
        return right ? 42 : 43;
    }
    std::cerr << (right ? "ok " : "wrong answer ") << message;
    return right ? 0 : 1;
}
