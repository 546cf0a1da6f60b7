// Prints the letters that naive matching compares, and 1 if a hash modulo 2^64 confuses s and t.
#include <cstdio>
#include <cstring>
char s[5000], t[5000];
unsigned long long hash(const char *text) {
  unsigned long long value = 0;
  while (*text) value = value * 1000003 + *text++;
  return value;
}
int main() {
  scanf("%s %s", s, t);
  long n = strlen(s), m = strlen(t), steps = 0;
  for (long i = 0; i + m <= n; i++)
    for (long j = 0; j < m && (steps++, s[i + j] == t[j]); j++) {}
  printf("%ld %d\n", steps, hash(s) == hash(t) && strcmp(s, t) != 0);
}
