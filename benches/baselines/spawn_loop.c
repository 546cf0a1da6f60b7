// The least that grading could cost: each input is given to one run of a command, with no limits, no isolation and
// no look at the output.
//
//     spawn_loop COUNT FOLDER COMMAND...     runs COMMAND on FOLDER/0.in up to FOLDER/(COUNT-1).in
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int succeeds(char **command, const char *input) {
    char *no_environment[] = {NULL};
    posix_spawn_file_actions_t streams;
    pid_t child;
    int status = -1;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawn(&child, command[0], &streams, NULL, command, no_environment) == 0) waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&streams);
    return status == 0;
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    for (int test = 0, count = atoi(argv[1]); test < count; test++) {
        char input[4096];
        snprintf(input, sizeof input, "%s/%d.in", argv[2], test);
        if (!succeeds(argv + 3, input)) return fprintf(stderr, "%s: the run failed\n", input), 1;
    }
    return 0;
}
