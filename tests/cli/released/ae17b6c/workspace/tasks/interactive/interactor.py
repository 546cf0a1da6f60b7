import sys
from pathlib import Path

a, b = map(int, Path(sys.argv[1]).read_text().split())
print(a, b, flush=True)
sys.exit(42 if int(input()) == (a + b) * int(sys.argv[-1]) else 43)
