import sys

seed = int(sys.argv[1])
limit = int(sys.argv[2])
print(seed % limit, seed // limit % limit)
