from pathlib import Path

from arithmetic import add

a, b = map(int, Path("sum.in").read_text().split())
Path("sum.out").write_text(f"{add(a, b)}\n")
