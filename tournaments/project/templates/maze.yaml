# In this folder, `maze play`, `tournament`, `review` and `duel` need no arguments.
# Any option of `maze tournament` can be a key here, and a flag overrides it.
solution: {solution}
games: 2  # on each of the 120 boards of the contest suite; more games show smaller gains
