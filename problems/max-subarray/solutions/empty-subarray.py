"""Wrong: starts from a best of 0, which is too much when every number is negative."""

import sys

for line in sys.stdin.read().splitlines()[2::2]:
    best = ending_here = 0
    for value in map(int, line.split()):
        ending_here = max(0, ending_here + value)
        best = max(best, ending_here)
    print(best)
