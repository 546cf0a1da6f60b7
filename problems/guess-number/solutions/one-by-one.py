"""Counts up from 1, which takes too many guesses once n is over 30."""

for guess in range(1, int(input()) + 1):
    print(guess, flush=True)
    if input() == "correct":
        break
