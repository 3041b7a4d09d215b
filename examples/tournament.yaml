# maze tournament examples/tournament.yaml
# Paths start from this file's folder. Flags override what is said here.
boards: [sample.txt]
games: 50
seed: 1
time_limit: 12
strategies:
  - random
  - greedy
  - name: starter class
    strategy: starter.py:Starter
  - name: starter program
    strategy: exec:python3 solution.py
