format: 1
leaderboard:
- {rank: 1, strategy: greedy, games: 120, solved: 120, mean_queries: 511.467, ci_low: 425.419, ci_high: 614.919, median_queries: 159.0, p95_queries: 2510.55, query_limit: 0, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 244.632, relative_score: 1.065, optimum_ratio: 4.501, tied_with_above: false}
- {rank: 2, strategy: random, games: 120, solved: 120, mean_queries: 1238.392, ci_low: 904.317, ci_high: 1695.881, median_queries: 430.5, p95_queries: 6260.6, query_limit: 0, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 746.055, relative_score: 3.249, optimum_ratio: 5.847, tied_with_above: false}
strategies: {random: random, greedy: greedy}
boards_with_optimum: 3
breakdown:
- {strategy: greedy, size: 5, density: 0.0, games: 8, solved: 8, mean_queries: 109.0, ci_low: 35.655, ci_high: 331.094, ratio_to_best: 1.0}
- {strategy: greedy, size: 5, density: 0.1, games: 8, solved: 8, mean_queries: 238.75, ci_low: 121.626, ci_high: 468.663, ratio_to_best: 2.221}
- {strategy: greedy, size: 5, density: 0.3, games: 8, solved: 8, mean_queries: 83.5, ci_low: 27.29, ci_high: 253.837, ratio_to_best: 1.0}
- {strategy: greedy, size: 5, density: 0.5, games: 8, solved: 8, mean_queries: 43.75, ci_low: 15.972, ci_high: 119.838, ratio_to_best: 1.0}
- {strategy: greedy, size: 5, density: 0.8, games: 8, solved: 8, mean_queries: 60.375, ci_low: 20.447, ci_high: 177.699, ratio_to_best: 1.0}
- {strategy: greedy, size: 10, density: 0.0, games: 8, solved: 8, mean_queries: 604.25, ci_low: 290.687, ci_high: 1256.053, ratio_to_best: 1.0}
- {strategy: greedy, size: 10, density: 0.1, games: 8, solved: 8, mean_queries: 672.5, ci_low: 330.66, ci_high: 1367.736, ratio_to_best: 1.164}
- {strategy: greedy, size: 10, density: 0.3, games: 8, solved: 8, mean_queries: 329.625, ci_low: 171.23, ci_high: 634.54, ratio_to_best: 1.0}
- {strategy: greedy, size: 10, density: 0.5, games: 8, solved: 8, mean_queries: 160.25, ci_low: 55.319, ci_high: 463.318, ratio_to_best: 1.0}
- {strategy: greedy, size: 10, density: 0.8, games: 8, solved: 8, mean_queries: 80.375, ci_low: 39.746, ci_high: 162.535, ratio_to_best: 1.0}
- {strategy: greedy, size: 20, density: 0.0, games: 8, solved: 8, mean_queries: 3191.0, ci_low: 2226.587, ci_high: 4573.135, ratio_to_best: 1.0}
- {strategy: greedy, size: 20, density: 0.1, games: 8, solved: 8, mean_queries: 1149.625, ci_low: 636.577, ci_high: 2076.163, ratio_to_best: 1.0}
- {strategy: greedy, size: 20, density: 0.3, games: 8, solved: 8, mean_queries: 581.0, ci_low: 246.857, ci_high: 1367.434, ratio_to_best: 1.0}
- {strategy: greedy, size: 20, density: 0.5, games: 8, solved: 8, mean_queries: 139.375, ci_low: 63.951, ci_high: 303.753, ratio_to_best: 1.0}
- {strategy: greedy, size: 20, density: 0.8, games: 8, solved: 8, mean_queries: 228.625, ci_low: 163.42, ci_high: 319.847, ratio_to_best: 1.0}
- {strategy: random, size: 5, density: 0.0, games: 8, solved: 8, mean_queries: 181.125, ci_low: 99.856, ci_high: 328.537, ratio_to_best: 1.662}
- {strategy: random, size: 5, density: 0.1, games: 8, solved: 8, mean_queries: 107.5, ci_low: 39.337, ci_high: 293.775, ratio_to_best: 1.0}
- {strategy: random, size: 5, density: 0.3, games: 8, solved: 8, mean_queries: 193.75, ci_low: 67.101, ci_high: 558.46, ratio_to_best: 2.32}
- {strategy: random, size: 5, density: 0.5, games: 8, solved: 8, mean_queries: 281.625, ci_low: 90.738, ci_high: 867.045, ratio_to_best: 6.437}
- {strategy: random, size: 5, density: 0.8, games: 8, solved: 8, mean_queries: 342.0, ci_low: 111.504, ci_high: 1041.91, ratio_to_best: 5.665}
- {strategy: random, size: 10, density: 0.0, games: 8, solved: 8, mean_queries: 716.875, ci_low: 340.146, ci_high: 1510.851, ratio_to_best: 1.186}
- {strategy: random, size: 10, density: 0.1, games: 8, solved: 8, mean_queries: 577.625, ci_low: 342.131, ci_high: 975.213, ratio_to_best: 1.0}
- {strategy: random, size: 10, density: 0.3, games: 8, solved: 8, mean_queries: 1392.0, ci_low: 674.829, ci_high: 2871.342, ratio_to_best: 4.223}
- {strategy: random, size: 10, density: 0.5, games: 8, solved: 8, mean_queries: 516.375, ci_low: 234.565, ci_high: 1136.754, ratio_to_best: 3.222}
- {strategy: random, size: 10, density: 0.8, games: 8, solved: 8, mean_queries: 982.0, ci_low: 469.1, ci_high: 2055.691, ratio_to_best: 12.218}
- {strategy: random, size: 20, density: 0.0, games: 8, solved: 8, mean_queries: 3306.125, ci_low: 1048.287, ci_high: 10322.622, ratio_to_best: 1.036}
- {strategy: random, size: 20, density: 0.1, games: 8, solved: 8, mean_queries: 2648.625, ci_low: 1036.385, ci_high: 6768.928, ratio_to_best: 2.304}
- {strategy: random, size: 20, density: 0.3, games: 8, solved: 8, mean_queries: 1656.75, ci_low: 564.491, ci_high: 4848.881, ratio_to_best: 2.852}
- {strategy: random, size: 20, density: 0.5, games: 8, solved: 8, mean_queries: 3019.75, ci_low: 818.92, ci_high: 10711.663, ratio_to_best: 21.666}
- {strategy: random, size: 20, density: 0.8, games: 8, solved: 8, mean_queries: 2653.75, ci_low: 1276.207, ci_high: 5518.217, ratio_to_best: 11.607}
rules_version: 1
seed: 0
games_per_board: 1
limits: {max_queries: 1000000, time_limit: 12.0, memory_limit: 1024}
boards:
  suite: quick
  count: 120
  digest: 69f1411f1f03ea7e
  files: []
regression:
- strategy: random
  size: 5
  density: 0.0
  games: 8
  failed: 0
  digest: 9dc105cc18ee4528
  bundles: [398, 278, 28, 49, 204, 246, 61, 185]
- strategy: random
  size: 5
  density: 0.1
  games: 8
  failed: 0
  digest: 5119f94758d363b5
  bundles: [376, 35, 7, 41, 149, 204, 32, 16]
- strategy: random
  size: 5
  density: 0.3
  games: 8
  failed: 0
  digest: 57beadf91dd29417
  bundles: [3, 9, 379, 11, 113, 211, 714, 110]
- strategy: random
  size: 5
  density: 0.5
  games: 8
  failed: 0
  digest: 3006d4cba19e25b3
  bundles: [319, 33, 226, 74, 1148, 419, 14, 20]
- strategy: random
  size: 5
  density: 0.8
  games: 8
  failed: 0
  digest: 514a8ec63c5bd9e7
  bundles: [1014, 1041, 28, 538, 23, 25, 62, 5]
- strategy: random
  size: 10
  density: 0.0
  games: 8
  failed: 0
  digest: 332b4f5cce3cfc8c
  bundles: [471, 934, 427, 30, 368, 734, 617, 2154]
- strategy: random
  size: 10
  density: 0.1
  games: 8
  failed: 0
  digest: 19d7e0fe9571edbb
  bundles: [434, 909, 610, 611, 968, 133, 23, 933]
- strategy: random
  size: 10
  density: 0.3
  games: 8
  failed: 0
  digest: 260c1eff50077051
  bundles: [293, 420, 2691, 2800, 619, 2845, 1357, 111]
- strategy: random
  size: 10
  density: 0.5
  games: 8
  failed: 0
  digest: 3380d4aec5ddf4b5
  bundles: [819, 191, 1231, 36, 214, 12, 497, 1131]
- strategy: random
  size: 10
  density: 0.8
  games: 8
  failed: 0
  digest: 4bc496a5cb098e18
  bundles: [2059, 521, 368, 1293, 1391, 2175, 46, 3]
- strategy: random
  size: 20
  density: 0.0
  games: 8
  failed: 0
  digest: 22c79d32d49e59e3
  bundles: [13435, 144, 1169, 531, 6272, 2213, 2308, 377]
- strategy: random
  size: 20
  density: 0.1
  games: 8
  failed: 0
  digest: 4114d2c5d62d7ab6
  bundles: [7098, 6560, 115, 670, 4764, 438, 877, 667]
- strategy: random
  size: 20
  density: 0.3
  games: 8
  failed: 0
  digest: 541c556bff9886a1
  bundles: [793, 900, 1369, 385, 6885, 1251, 811, 860]
- strategy: random
  size: 20
  density: 0.5
  games: 8
  failed: 0
  digest: a22bc542344d08cb
  bundles: [361, 109, 62, 421, 1511, 3456, 13998, 4240]
- strategy: random
  size: 20
  density: 0.8
  games: 8
  failed: 0
  digest: 6f62df4d4aff9adb
  bundles: [2246, 556, 2321, 341, 126, 6260, 4899, 4481]
- strategy: greedy
  size: 5
  density: 0.0
  games: 8
  failed: 0
  digest: c20251eef092b9be
  bundles: [25, 400, 74, 263, 16, 90, 2, 2]
- strategy: greedy
  size: 5
  density: 0.1
  games: 8
  failed: 0
  digest: 86f68c27f8ec7635
  bundles: [402, 14, 24, 71, 539, 217, 277, 366]
- strategy: greedy
  size: 5
  density: 0.3
  games: 8
  failed: 0
  digest: d91aa6abd539620d
  bundles: [3, 55, 9, 9, 123, 3, 143, 323]
- strategy: greedy
  size: 5
  density: 0.5
  games: 8
  failed: 0
  digest: 8917a30afc3d1ca8
  bundles: [11, 59, 1, 165, 33, 48, 14, 19]
- strategy: greedy
  size: 5
  density: 0.8
  games: 8
  failed: 0
  digest: 4b3805a5de3d12de
  bundles: [25, 134, 25, 225, 6, 25, 38, 5]
- strategy: greedy
  size: 10
  density: 0.0
  games: 8
  failed: 0
  digest: 79e311762994b144
  bundles: [3, 378, 1436, 691, 115, 288, 607, 1316]
- strategy: greedy
  size: 10
  density: 0.1
  games: 8
  failed: 0
  digest: 5c37b30cc05d06f1
  bundles: [111, 1831, 939, 400, 620, 836, 2, 641]
- strategy: greedy
  size: 10
  density: 0.3
  games: 8
  failed: 0
  digest: 7ee8d7e8b36d931d
  bundles: [28, 376, 470, 85, 634, 183, 148, 713]
- strategy: greedy
  size: 10
  density: 0.5
  games: 8
  failed: 0
  digest: 15c0b7b40b79305b
  bundles: [623, 10, 57, 153, 20, 87, 70, 262]
- strategy: greedy
  size: 10
  density: 0.8
  games: 8
  failed: 0
  digest: 851e1ee62905f32d
  bundles: [56, 43, 166, 123, 51, 182, 19, 3]
- strategy: greedy
  size: 20
  density: 0.0
  games: 8
  failed: 0
  digest: f57aaabbcd42cc20
  bundles: [6194, 3679, 2521, 2687, 3350, 3051, 2510, 1536]
- strategy: greedy
  size: 20
  density: 0.1
  games: 8
  failed: 0
  digest: 59aee35bf4f13473
  bundles: [1939, 736, 23, 1713, 1783, 100, 923, 1980]
- strategy: greedy
  size: 20
  density: 0.3
  games: 8
  failed: 0
  digest: e6aa31b683638d46
  bundles: [1286, 151, 119, 54, 1489, 281, 1072, 196]
- strategy: greedy
  size: 20
  density: 0.5
  games: 8
  failed: 0
  digest: a1dba40ccf818122
  bundles: [86, 243, 19, 43, 170, 102, 48, 404]
- strategy: greedy
  size: 20
  density: 0.8
  games: 8
  failed: 0
  digest: 79922a0c63163d46
  bundles: [241, 277, 175, 234, 40, 290, 224, 348]
