// The last two arguments are the protocol and the error allowed.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long number_in(FILE *file) {
    long number;
    return fscanf(file, "%ld", &number) == 1 ? number : -1000;
}

int main(int argc, char **argv) {
    const char *protocol = argv[argc - 2];
    int is_kattis = strcmp(protocol, "kattis") == 0;
    long output = number_in(is_kattis ? stdin : fopen(argv[2], "r"));
    long answer = number_in(fopen(argv[is_kattis ? 2 : 3], "r"));
    int is_right = labs(output - answer) <= atol(argv[argc - 1]);
    if (is_kattis) return is_right ? 42 : 43;
    if (strcmp(protocol, "testlib") == 0) return !is_right;
    fputs(is_right ? argv[4] : "0", fopen(argv[5], "w"));
}
