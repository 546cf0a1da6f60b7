"""The best sum that ends at a number is its prefix sum less the lowest one before."""

import sys
from itertools import accumulate
from operator import sub

for line in sys.stdin.read().splitlines()[2::2]:
    sums = [0, *accumulate(map(int, line.split()))]
    print(max(map(sub, sums[1:], accumulate(sums, min))))
