// Arguments: the exit code for a valid input, and the name of the group.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    long a, b;
    if (scanf("%ld %ld", &a, &b) != 2) return 1;
    if (argc > 2 && argv[2][0] == '{') return 1;
    return argc > 1 ? atoi(argv[1]) : 0;
}
