#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace gridjudge {

using std::string;
typedef std::vector<string> Words;
enum Role { CHECKER, INTERACTOR, VALIDATOR };
enum Protocol { TESTLIB, KATTIS, EITHER };

// SETTINGS

// <unistd.h> is left out, since its many short names could clash with the program's own.
extern "C" int gridjudge_dup(int) __asm__("dup");
extern "C" FILE *gridjudge_fdopen(int, const char *) __asm__("fdopen");
extern "C" int gridjudge_mkdir(const char *, unsigned) __asm__("mkdir");
extern "C" int gridjudge_rmdir(const char *) __asm__("rmdir");
extern "C" int gridjudge_program(int, char **) __asm__("gridjudge_main");

// A ruling is the share of a test's points, or one of these.
const double FAILED = -1, NO_RULING = 2;

static Protocol own = OWN, caller = CALLER;
static string folder;
static FILE *report;
static bool has_started;
static int exit_code = 3;
static Words arguments;

static bool read_file(const string &name, string &text) {
    FILE *file = fopen((folder + name).c_str(), "rb");
    if (!file) return false;
    for (int c; (c = getc(file)) != EOF;) text += char(c);
    fclose(file);
    return true;
}

static bool write_file(const string &path, const char *text) {
    FILE *file = fopen(path.c_str(), "w");
    return file && fputs(text, file) >= 0 && fclose(file) == 0;
}

static bool starts(const string &line, const char *word) { return line.rfind(word, 0) == 0; }

static bool rejects(int code) { return code == 1 || code == 2 || code == 4 || code == 8; }

// Any line may quote the contestant, so it counts only if testlib writes it with this exit code.
static double ruling_of_line(const string &line, int code, bool is_first, bool opens_with_ok) {
    bool is_trusted = code == 0 && is_first;
    if (starts(line, "FAIL ")) return is_trusted || code == 3 ? FAILED : NO_RULING;
    if (starts(line, "wrong answer ") || starts(line, "wrong output format ") ||
        starts(line, "unexpected eof "))
        return is_trusted || rejects(code) ? 0 : NO_RULING;
    double number = -1, share = FAILED;
    if (starts(line, "points ") && (is_trusted || code == 7)) {
        sscanf(line.c_str(), "points %lf", &number);
        share = FULL_POINTS > 0 ? number / FULL_POINTS : number > 1 ? number / 100 : number;
    } else if (starts(line, "partially correct (")) {
        sscanf(line.c_str(), "partially correct (%lf", &number);
        bool has_its_code = (number == code || number == code - 50) && (is_first || !rejects(code));
        if (!has_its_code && !(code == 0 && !opens_with_ok) && !(code == 7 && is_first))
            return NO_RULING;
        share = number / 100;
    } else {
        return NO_RULING;
    }
    if (share >= 0 && share <= 1) return share;
    return is_first ? FAILED : NO_RULING;
}

// The lowest ruling wins, so that a quoted line can never raise the score.
static double testlib_ruling(int code, const string &notes) {
    double lowest = NO_RULING;
    for (size_t start = 0, end; start < notes.size(); start = end + 1) {
        end = notes.find('\n', start);
        if (end == string::npos) end = notes.size();
        string line = notes.substr(start, end - start);
        double ruling = ruling_of_line(line, code, start == 0, starts(notes, "ok "));
        if (ruling < lowest) lowest = ruling;
    }
    if (lowest != NO_RULING) return lowest;
    return code == 0 ? 1 : rejects(code) ? 0 : FAILED;
}

static double kattis_ruling(int code) {
    if (code != 42) return code == 43 ? 0 : FAILED;
    if (!READS_SCORES) return 1;
    string text;
    double full = 1, number = -1;
    if (read_file("score.txt", text)) full = FULL_POINTS;
    else if (!read_file("score_multiplier.txt", text)) return 1;
    sscanf(text.c_str(), "%lf", &number);
    double share = number / full;
    // A full score may be a rounded decimal.
    if (share > 1 - 1e-9 && share < 1 + 1e-9) return 1;
    return share >= 0 && share <= 1 ? share : FAILED;
}

static void remove_files(const Words &names) {
    for (const string &name : names) remove((folder + name).c_str());
}

static int tell_kattis(double ruling) {
    remove_files({"score.txt", "score_multiplier.txt", "output.txt"});
    if (ruling <= 0) return ruling == 0 ? 43 : 1;
    char share[32];
    snprintf(share, sizeof share, "%.12f\n", ruling);
    return ruling == 1 || write_file(folder + "score_multiplier.txt", share) ? 42 : 1;
}

static int tell_testlib(double ruling, string message) {
    fclose(stderr);
    remove_files({"score.txt", "score_multiplier.txt", "judgemessage.txt", "teammessage.txt",
                  "judgeerror.txt", "notes.txt", "answer.txt"});
    gridjudge_rmdir(folder.c_str());
    // On one line, no part of the message can pass for a report.
    if (message.size() > 1000) message.resize(1000);
    for (char &c : message) c = c == '\n' || c == '\r' ? ' ' : c;
    // Hydro obeys these words in a message.
    for (const char *word : {"score(", "status("})
        for (size_t at; (at = message.find(word)) != string::npos;)
            message.insert(message.find('(', at), " ");
    if (ruling > 0 && ruling < 1) fprintf(report, "points %.10f", ruling * REPORTED_FULL_POINTS);
    else fputs(ruling == 1 ? "ok" : ruling == 0 ? "wrong answer" : "FAIL", report);
    fprintf(report, " %s\n", message.c_str());
    fflush(report);
    return ruling == 1 ? 0 : ruling == 0 ? 1 : ruling == FAILED ? 3 : 7;
}

static int tell_validity(bool is_valid) {
    if (caller == KATTIS) return is_valid ? 42 : 43;
    return is_valid ? 0 : 3;
}

static void finish() {
    std::cout.flush();
    std::clog.flush();
    fflush(NULL);
    if (!has_started) _Exit(3);
    bool is_valid = (exit_code == 0 && own != KATTIS) || (exit_code == 42 && own != TESTLIB);
    if (ROLE == VALIDATOR) _Exit(tell_validity(is_valid));
    string message;
    if (!read_file("judgemessage.txt", message)) read_file("notes.txt", message);
    double ruling = own == KATTIS ? kattis_ruling(exit_code) : testlib_ruling(exit_code, message);
    if (!KEEPS_SCORES && ruling > 0 && ruling < 1) ruling = 0;
    _Exit(caller == KATTIS ? tell_kattis(ruling) : tell_testlib(ruling, message));
}

static int note_exit_code(int code) { return exit_code = code; }

// This is registered first, so it runs after the program's own destructors.
#ifdef __GLIBC__
static void finish_with(int code, void *) { note_exit_code(code), finish(); }
static int registered = on_exit(finish_with, NULL);
#else
static int registered = atexit(finish);
#endif

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(report ? report : stderr, "FAIL the adapter cannot %s\n", what);
    fflush(NULL);
    _Exit(3);
}

static string new_folder() {
    unsigned long long number = time(NULL) ^ (size_t)&number;
    for (const char *start : {"feedback-", "/tmp/feedback-"})
        for (int attempt = 0; attempt < 100; attempt++) {
            string name = start + std::to_string(number++);
            if (gridjudge_mkdir(name.c_str(), 0700) == 0) return name + "/";
        }
    require(false, "make a folder");
    return "";
}

static void save_stdin(const string &path) {
    FILE *file = fopen(path.c_str(), "wb");
    static char block[1 << 16];
    for (size_t size; file && (size = fread(block, 1, sizeof block, stdin)) > 0;)
        fwrite(block, 1, size, file);
    require(file && !ferror(file) && fclose(file) == 0, "save the output");
}

// Sets up the files and streams of the program's own protocol, and returns its arguments.
static Words translate(Words given) {
    if (caller == EITHER) {
        // A converter may have moved the program to a judge that passes a feedback folder.
        bool has_folder = given.size() > 2 && write_file(given[2] + "/judgemessage.txt", "");
        caller = has_folder ? KATTIS : TESTLIB;
        // Such a converter also brings a testlib.h that follows that judge's protocol.
        if (has_folder && HAS_TESTLIB_H) own = KATTIS;
    }
    require(given.size() >= (ROLE == INTERACTOR && caller == TESTLIB ? 2u : 3u), "find its files");
    folder = caller == KATTIS ? given[2] + "/" : new_folder();
    if (given.size() == 2) {
        given.push_back(folder + "answer.txt");
        write_file(given[2], "");
    }
    string answer = given[caller == KATTIS ? 1 : 2];
    string output = caller == KATTIS ? folder + "output.txt" : given[1];
    if (caller == TESTLIB) require((report = gridjudge_fdopen(gridjudge_dup(2), "w")), "report");
    if (caller == TESTLIB || own == TESTLIB) {
        string notes = folder + (own == TESTLIB ? "judgemessage.txt" : "notes.txt");
        require(freopen(notes.c_str(), "w", stderr), "keep the program's messages");
    }
    if (own == TESTLIB) {
        if (ROLE == CHECKER && caller == KATTIS) save_stdin(output);
        return {given[0], output, answer};
    }
    if (ROLE == CHECKER && caller == TESTLIB)
        require(freopen(output.c_str(), "r", stdin), "read the output");
    if (ROLE == INTERACTOR && caller == TESTLIB) write_file(output, "");
    return {given[0], answer, folder};
}

// The judge's flags are not passed on. They only say which group's arguments apply.
static Words own_arguments(const Words &given) {
    if (FORWARDS_ARGUMENTS) return given;
    std::map<string, Words> by_group = arguments_by_group();
    for (size_t index = 0; index + 1 < given.size(); index++) {
        if (given[index] != "--group") continue;
        if (by_group.count(given[index + 1])) return by_group[given[index + 1]];
        if (ROLE == VALIDATOR && SKIPS_OTHER_GROUPS) _Exit(tell_validity(true));
    }
    return by_group[""];
}

}  // namespace gridjudge

// The process starts here, and the program's own main gets another name from the linker.
extern "C" int gridjudge_start(int, char **) __asm__("main");
int gridjudge_start(int argc, char **argv) {
    using namespace gridjudge;
    Words given(argv + 1, argv + argc);
    if (ROLE != VALIDATOR) arguments = translate(given);
    for (const string &word : own_arguments(given)) arguments.push_back(word);
    char **pointers = new char *[arguments.size() + 2]{argv[0]};
    for (size_t index = 0; index < arguments.size(); index++)
        pointers[index + 1] = &arguments[index][0];
    has_started = true;
    exit(note_exit_code(gridjudge_program(int(arguments.size()) + 1, pointers)));
}

#define main(...) main(__VA_ARGS__) __asm__("gridjudge_main"); int main(__VA_ARGS__)
#ifndef __GLIBC__
// Only glibc tells an exit handler the exit code.
#ifdef _WIN32
#include <process.h>
#endif
#define exit(code) exit(gridjudge::note_exit_code(code))
#endif
