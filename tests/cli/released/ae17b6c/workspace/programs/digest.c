// An answer for any input, which depends on each of its bytes.
#include <stdio.h>
#include "modulus.h"

int main(void) {
    long digest = 0;
    for (int byte; (byte = getchar()) != EOF;) digest = (digest * 131 + byte) % MODULUS;
    printf("%ld\n", digest);
}
