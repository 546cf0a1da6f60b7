import sys

a, b = map(int, input().split())
if a > 5:
    sys.exit("too large")
print(a + b)
