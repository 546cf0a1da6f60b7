"""Each guess halves the range, and 2**30 is more than 10**9."""

low, high = 1, int(input())
reply = ""
while reply != "correct":
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == "higher":
        low = guess + 1
    else:
        high = guess - 1
