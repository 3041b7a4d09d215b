format: 1
leaderboard:
- {rank: 1, strategy: markov, games: 8, solved: 7, mean_queries: 30.625, ci_low: 0.047, ci_high: 80.0, median_queries: 25.0, p95_queries: 71.6, query_limit: 1, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 30.625, relative_score: 1.0, optimum_ratio: null, optimum_low: null, optimum_high: null, tied_with_above: false}
- {rank: 2, strategy: greedy, games: 8, solved: 6, mean_queries: 52.0, ci_low: 3.727, ci_high: 80.0, median_queries: 62.5, p95_queries: 80.0, query_limit: 2, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 52.0, relative_score: 1.698, optimum_ratio: null, optimum_low: null, optimum_high: null, tied_with_above: true}
- {rank: 3, strategy: mine, games: 8, solved: 4, mean_queries: 59.125, ci_low: 4.366, ci_high: 80.0, median_queries: 75.5, p95_queries: 80.0, query_limit: 4, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 59.125, relative_score: 1.931, optimum_ratio: null, optimum_low: null, optimum_high: null, tied_with_above: true}
strategies: {mine: 'starter.py:Starter', markov: markov, greedy: greedy}
boards_with_optimum: 0
breakdown:
- {strategy: markov, size: 6, density: 0.3, games: 8, solved: 7, mean_queries: 30.625, ci_low: 0.047, ci_high: 80.0, ratio_to_best: 1.0}
- {strategy: greedy, size: 6, density: 0.3, games: 8, solved: 6, mean_queries: 52.0, ci_low: 3.727, ci_high: 80.0, ratio_to_best: 1.698}
- {strategy: mine, size: 6, density: 0.3, games: 8, solved: 4, mean_queries: 59.125, ci_low: 4.366, ci_high: 80.0, ratio_to_best: 1.931}
rules_version: 1
seed: 0
games_per_board: 4
limits: {max_queries: 80, time_limit: 12.0, memory_limit: 1024}
boards:
  suite: null
  count: 2
  digest: e5df4f7441fb50e5
  files:
  - {name: rooms-n6-s0-000, board: '6 ...... ..#... #.#.## ...... ..#... ..#... 2 2 4 5'}
  - {name: rooms-n6-s0-001, board: '6 ..#... ...... #.##.# ..#... ...... ..#... 1 6 2 5'}
regression:
- strategy: mine
  size: 6
  density: 0.3
  games: 8
  failed: 4
  digest: d6be983cb5baa381
  bundles: [6, 80, 22, 80, 80, 71, 54, 80]
- strategy: markov
  size: 6
  density: 0.3
  games: 8
  failed: 1
  digest: c3c3fb307c3345fc
  bundles: [6, 30, 4, 20, 19, 30, 80, 56]
- strategy: greedy
  size: 6
  density: 0.3
  games: 8
  failed: 2
  digest: 51ee1b7c8a9818ea
  bundles: [6, 72, 80, 80, 74, 31, 20, 53]
