// The longest run of one letter, the occurrences of "aba", and the number of different letters.
#include <stdio.h>
#include <string.h>

int main(void) {
    static char s[1001];
    if (scanf("%1000s", s) != 1) return 1;
    int n = strlen(s), longest = 1, found = 0, letters = 0;
    for (int i = 1, run = 1; i < (BUG == 1 ? n - 1 : n); i++) {
        run = s[i] == s[i - 1] ? run + 1 : 1;
        if (run > longest) longest = run;
    }
    for (char *at = s; (at = strstr(at, "aba")); at += BUG == 2 ? 3 : 1) found++;
    for (char letter = 'a'; letter <= (BUG == 3 ? 'y' : 'z'); letter++) letters += strchr(s, letter) != NULL;
    printf("%d %d %d\n", longest, found, letters);
}
