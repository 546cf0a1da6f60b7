// Replays the submission's moves. Kattis protocol: checker INPUT ANSWER FEEDBACK/ < OUTPUT
#include <cstdio>
#include <cstdlib>
#include <string>

const int ACCEPTED = 42, WRONG = 43, BROKEN = 1;
const size_t LONGEST_WORD = 1000;
std::string feedback;

[[noreturn]] void finish(int code, const std::string &message) {
    if (FILE *file = std::fopen((feedback + "judgemessage.txt").c_str(), "w")) {
        std::fprintf(file, "%s\n", message.c_str());
        std::fclose(file);
    }
    std::exit(code);
}

// The next word, or nothing at the end of the file. Unlike scanf, it does not lose a NUL byte.
std::string word(FILE *file) {
    auto is_space = [](int c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    std::string text;
    int c = std::getc(file);
    while (is_space(c)) c = std::getc(file);
    for (; c != EOF && !is_space(c) && text.size() < LONGEST_WORD; c = std::getc(file)) text += char(c);
    return text;
}

std::string replay(std::string board, const std::string &moves) {
    for (size_t i = 0; i < moves.size(); i++) {
        int blank = board.find('.');
        int row = blank / 3 + (moves[i] == 'D') - (moves[i] == 'U');
        int column = blank % 3 + (moves[i] == 'R') - (moves[i] == 'L');
        std::string move = "move " + std::to_string(i + 1);
        if (row < 0 || row > 2 || column < 0 || column > 2) finish(WRONG, move + " leaves the board");
        if (row * 3 + column == blank) finish(WRONG, move + " is not U, D, L or R");
        std::swap(board[blank], board[row * 3 + column]);
    }
    return board;
}

int main(int argc, char **argv) {
    if (argc < 4) return BROKEN;
    feedback = argv[3];
    FILE *input = std::fopen(argv[1], "r"), *answer = std::fopen(argv[2], "r");
    if (!input || !answer) finish(BROKEN, "cannot open the input or the answer");
    std::string start = word(input), goal = word(input);
    int fewest = std::stoi(word(answer));

    std::string count = word(stdin);
    std::string moves = count == "-1" ? "" : word(stdin);
    if (count.empty()) finish(WRONG, "the output is empty");
    if (!word(stdin).empty()) finish(WRONG, "the output goes on after its end");
    if (count == "-1") finish(fewest == -1 ? ACCEPTED : WRONG, fewest == -1 ? "" : "the goal can be reached");

    int length = moves.size();
    std::string made = std::to_string(length);
    if (count != made) finish(WRONG, "the first line should count the " + made + " moves that follow it");
    std::string reached = replay(start, moves);
    if (reached != goal) finish(WRONG, "the moves lead to " + reached + ", not to the goal");
    if (fewest == -1 || length < fewest) finish(BROKEN, "the output is better than the answer");
    if (length > fewest) finish(WRONG, made + " moves, but " + std::to_string(fewest) + " are enough");
    finish(ACCEPTED, "");
}
