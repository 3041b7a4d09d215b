solution: sol.c 50
games: 1
size: 5
jobs: 1
report: false
