#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace {

const bool BLANKS_COUNT = MODE == STRICT || MODE == LEMON_LINES;

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// The line without the white space that does not count.
std::string tidy(const std::string &line) {
    std::string kept;
    bool after_gap = false;
    for (char c : line) {
        if (BLANKS_COUNT ? c == '\r' : is_space(c)) {
            after_gap = true;
            continue;
        }
        bool gap_counts = MODE != DIFF_ALL_SPACE && (MODE != WORDS || !kept.empty());
        if (after_gap && gap_counts) kept += BLANKS_COUNT ? '\r' : ' ';
        after_gap = false;
        kept += c;
    }
    return kept;
}

struct Text {
    std::vector<std::string> lines;
    // The line feeds after the last line that is not blank.
    size_t last_line_feeds = 0;
};

Text read(std::istream &stream) {
    Text text;
    for (std::string line; std::getline(stream, line);) {
        line = tidy(line);
        bool is_first = text.lines.empty() && text.last_line_feeds == 0;
        if (!line.empty()) text.last_line_feeds = 0;
        if (!stream.eof()) ++text.last_line_feeds;
        if (line.empty() && (IGNORE_BLANK_LINES || (MODE == LEMON_LINES && is_first))) continue;
        text.lines.push_back(line);
    }
    if (MODE == WORDS || MODE == LEMON_LINES)
        while (!text.lines.empty() && text.lines.back().empty()) text.lines.pop_back();
    if (text.lines.empty() && text.last_line_feeds == 0) text.last_line_feeds = 1;
    return text;
}

bool same(const Text &answer, const Text &output) {
    if (MODE == LEMON_LINES && output.last_line_feeds < answer.last_line_feeds) return false;
    return answer.lines == output.lines;
}

}  // namespace

int main(int argc, char **argv) {
    if (argc < 4) return 3;
    std::ifstream answer(argv[KATTIS ? 2 : 3], std::ios::binary), output;
    if (!KATTIS) output.open(argv[2], std::ios::binary);
    if (!answer) return 3;
    std::ios::sync_with_stdio(false);
    bool right = same(read(answer), KATTIS ? read(std::cin) : read(output));
    const char *message = right ? "the output matches the answer\n" : "the output differs from the answer\n";
    if (KATTIS) {
        std::ofstream(std::string(argv[3]) + "/judgemessage.txt") << message;
        return right ? 42 : 43;
    }
    std::cerr << (right ? "ok " : "wrong answer ") << message;
    return right ? 0 : 1;
}
