#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace gridjudge {

static char message_path[4096], output_path[4096];

// A part of the points shares its exit codes with other verdicts, so the report decides.
static int verdict_by_report() {
    fflush(stderr);
    int verdict = 0;
    char line[256];
    FILE *report = fopen(message_path, "r");
    for (double part; report && fgets(line, sizeof line, report);) {
        if (sscanf(line, "partially correct (%lf", &part) == 1) verdict = part == 100 ? 42 : 43;
        if (sscanf(line, "points %lf", &part) == 1) verdict = part == 1 || part == 100 ? 42 : 43;
    }
    return verdict;
}

static void finish(int code, void *) {
    fflush(stdout);
    if (ROLE == 'v') _Exit(code == 0 || code == 42 ? 42 : 43);
    if (int verdict = verdict_by_report()) _Exit(verdict);
    _Exit(code == 0 ? 42 : code == 1 || code == 2 || code == 4 || code == 8 ? 43 : 1);
}

// glibc gives constructors the arguments that main will get.
__attribute__((constructor(101))) static void start(int argc, char **argv) {
    on_exit(finish, NULL);
    if (ROLE == 'v') return;
    if (argc < 4) _Exit(1);
    snprintf(message_path, sizeof message_path, "%s/judgemessage.txt", argv[3]);
    snprintf(output_path, sizeof output_path, "%s/output.txt", argv[3]);
    if (!freopen(message_path, "w", stderr)) _Exit(1);
    if (ROLE == 'c') {
        FILE *output = fopen(output_path, "wb");
        static char block[1 << 16];
        for (size_t size; output && (size = fread(block, 1, sizeof block, stdin)) > 0;) fwrite(block, 1, size, output);
        if (!output || ferror(output) || fclose(output) != 0) _Exit(1);
    }
    argv[3] = argv[2];
    argv[2] = output_path;
}

}  // namespace gridjudge
