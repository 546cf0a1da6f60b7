#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace gridjudge {

// <unistd.h> is left out, since its many short names could clash with the program's own.
extern "C" int gridjudge_dup(int) __asm__("dup");

static char feedback[64];
static FILE *report;

static void finish(int code, void *) {
    fflush(NULL);
    char path[128], message[1024] = "";
    snprintf(path, sizeof path, "%sjudgemessage.txt", feedback);
    if (FILE *file = fopen(path, "r")) message[fread(message, 1, sizeof message - 1, file)] = '\0';
    fprintf(report, "%s %s\n", code == 42 ? "ok" : code == 43 ? "wrong answer" : "FAIL", message);
    fflush(report);
    _Exit(code == 42 ? 0 : code == 43 ? 1 : 3);
}

// glibc gives constructors the arguments that main will get.
__attribute__((constructor(101))) static void start(int argc, char **argv) {
    // The verdict must be the first thing on stderr.
    report = fdopen(gridjudge_dup(2), "w");
    if (argc < 4 || !report) _Exit(3);
    if (!mkdtemp(strcpy(feedback, "feedback-XXXXXX")) && !mkdtemp(strcpy(feedback, "/tmp/feedback-XXXXXX"))) _Exit(3);
    char notes[128];
    snprintf(notes, sizeof notes, "%sstderr.txt", strcat(feedback, "/"));
    if (!freopen(notes, "w", stderr) || (ROLE == 'c' && !freopen(argv[2], "rb", stdin))) _Exit(3);
    on_exit(finish, NULL);
    argv[2] = argv[3];
    argv[3] = feedback;
}

}  // namespace gridjudge
