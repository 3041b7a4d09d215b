format: 1
leaderboard:
- {rank: 1, strategy: champion, games: 600, solved: 600, mean_queries: 69.152, ci_low: 62.508, ci_high: 76.501, median_queries: 43.0, p95_queries: 207.3, query_limit: 0, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 53.907, relative_score: 1.001, optimum_ratio: 1.01, optimum_low: 0.67, optimum_high: 1.524, tied_with_above: false}
- {rank: 2, strategy: markov, games: 600, solved: 600, mean_queries: 97.787, ci_low: 87.109, ci_high: 109.773, median_queries: 58.0, p95_queries: 353.15, query_limit: 0, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 73.939, relative_score: 1.373, optimum_ratio: 1.897, optimum_low: 0.739, optimum_high: 4.871, tied_with_above: false}
- {rank: 3, strategy: dijkstra, games: 600, solved: 600, mean_queries: 113.7, ci_low: 99.601, ci_high: 129.795, median_queries: 55.5, p95_queries: 399.1, query_limit: 0, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 79.379, relative_score: 1.474, optimum_ratio: 1.368, optimum_low: 0.614, optimum_high: 3.045, tied_with_above: false}
- {rank: 4, strategy: greedy, games: 600, solved: 600, mean_queries: 523.858, ci_low: 456.468, ci_high: 601.197, median_queries: 173.5, p95_queries: 2284.75, query_limit: 0, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 263.543, relative_score: 4.893, optimum_ratio: 5.042, optimum_low: 3.235, optimum_high: 7.858, tied_with_above: false}
- {rank: 5, strategy: random, games: 600, solved: 600, mean_queries: 1231.27, ci_low: 1012.999, ci_high: 1496.571, median_queries: 420.5, p95_queries: 6229.6, query_limit: 0, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 736.0, relative_score: 13.664, optimum_ratio: 5.425, optimum_low: 2.993, optimum_high: 9.834, tied_with_above: false}
- {rank: 6, strategy: mover, games: 600, solved: 287, mean_queries: 521879.248, ci_low: 467094.717, ci_high: 583089.339, median_queries: 1000000.0, p95_queries: 1000000.0, query_limit: 313, timeout: 0, crashed: 0, protocol_error: 0, geomean_queries: 372415.124, relative_score: 6913.8, optimum_ratio: 21537.481, optimum_low: 21537.301, optimum_high: 21537.661, tied_with_above: false}
strategies: {random: random, mover: mover, greedy: greedy, dijkstra: dijkstra, markov: markov, champion: champion}
boards_with_optimum: 3
breakdown:
- {strategy: champion, size: 5, density: 0.0, games: 40, solved: 40, mean_queries: 31.6, ci_low: 19.624, ci_high: 50.884, ratio_to_best: 1.0}
- {strategy: champion, size: 5, density: 0.1, games: 40, solved: 40, mean_queries: 29.675, ci_low: 14.418, ci_high: 61.079, ratio_to_best: 1.0}
- {strategy: champion, size: 5, density: 0.3, games: 40, solved: 40, mean_queries: 22.025, ci_low: 14.414, ci_high: 33.654, ratio_to_best: 1.0}
- {strategy: champion, size: 5, density: 0.5, games: 40, solved: 40, mean_queries: 18.85, ci_low: 12.486, ci_high: 28.457, ratio_to_best: 1.0}
- {strategy: champion, size: 5, density: 0.8, games: 40, solved: 40, mean_queries: 20.375, ci_low: 12.286, ci_high: 33.791, ratio_to_best: 1.0}
- {strategy: champion, size: 10, density: 0.0, games: 40, solved: 40, mean_queries: 81.475, ci_low: 54.221, ci_high: 122.428, ratio_to_best: 1.0}
- {strategy: champion, size: 10, density: 0.1, games: 40, solved: 40, mean_queries: 91.85, ci_low: 55.111, ci_high: 153.079, ratio_to_best: 1.0}
- {strategy: champion, size: 10, density: 0.3, games: 40, solved: 40, mean_queries: 58.2, ci_low: 44.582, ci_high: 75.977, ratio_to_best: 1.012}
- {strategy: champion, size: 10, density: 0.5, games: 40, solved: 40, mean_queries: 28.475, ci_low: 20.227, ci_high: 40.087, ratio_to_best: 1.0}
- {strategy: champion, size: 10, density: 0.8, games: 40, solved: 40, mean_queries: 48.725, ci_low: 25.124, ci_high: 94.495, ratio_to_best: 1.0}
- {strategy: champion, size: 20, density: 0.0, games: 40, solved: 40, mean_queries: 197.3, ci_low: 145.41, ci_high: 267.707, ratio_to_best: 1.0}
- {strategy: champion, size: 20, density: 0.1, games: 40, solved: 40, mean_queries: 132.35, ci_low: 87.17, ci_high: 200.946, ratio_to_best: 1.0}
- {strategy: champion, size: 20, density: 0.3, games: 40, solved: 40, mean_queries: 107.375, ci_low: 77.954, ci_high: 147.901, ratio_to_best: 1.0}
- {strategy: champion, size: 20, density: 0.5, games: 40, solved: 40, mean_queries: 73.525, ci_low: 51.958, ci_high: 104.043, ratio_to_best: 1.0}
- {strategy: champion, size: 20, density: 0.8, games: 40, solved: 40, mean_queries: 95.475, ci_low: 67.789, ci_high: 134.468, ratio_to_best: 1.0}
- {strategy: markov, size: 5, density: 0.0, games: 40, solved: 40, mean_queries: 48.8, ci_low: 24.682, ci_high: 96.485, ratio_to_best: 1.544}
- {strategy: markov, size: 5, density: 0.1, games: 40, solved: 40, mean_queries: 39.3, ci_low: 23.281, ci_high: 66.341, ratio_to_best: 1.324}
- {strategy: markov, size: 5, density: 0.3, games: 40, solved: 40, mean_queries: 22.75, ci_low: 15.069, ci_high: 34.345, ratio_to_best: 1.033}
- {strategy: markov, size: 5, density: 0.5, games: 40, solved: 40, mean_queries: 25.625, ci_low: 15.015, ci_high: 43.733, ratio_to_best: 1.359}
- {strategy: markov, size: 5, density: 0.8, games: 40, solved: 40, mean_queries: 28.525, ci_low: 15.083, ci_high: 53.946, ratio_to_best: 1.4}
- {strategy: markov, size: 10, density: 0.0, games: 40, solved: 40, mean_queries: 99.6, ci_low: 67.707, ci_high: 146.515, ratio_to_best: 1.222}
- {strategy: markov, size: 10, density: 0.1, games: 40, solved: 40, mean_queries: 135.35, ci_low: 86.692, ci_high: 211.319, ratio_to_best: 1.474}
- {strategy: markov, size: 10, density: 0.3, games: 40, solved: 40, mean_queries: 57.525, ci_low: 40.305, ci_high: 82.103, ratio_to_best: 1.0}
- {strategy: markov, size: 10, density: 0.5, games: 40, solved: 40, mean_queries: 46.0, ci_low: 32.844, ci_high: 64.426, ratio_to_best: 1.615}
- {strategy: markov, size: 10, density: 0.8, games: 40, solved: 40, mean_queries: 78.625, ci_low: 36.514, ci_high: 169.303, ratio_to_best: 1.614}
- {strategy: markov, size: 20, density: 0.0, games: 40, solved: 40, mean_queries: 286.25, ci_low: 188.766, ci_high: 434.078, ratio_to_best: 1.451}
- {strategy: markov, size: 20, density: 0.1, games: 40, solved: 40, mean_queries: 225.575, ci_low: 147.559, ci_high: 344.838, ratio_to_best: 1.704}
- {strategy: markov, size: 20, density: 0.3, games: 40, solved: 40, mean_queries: 134.65, ci_low: 98.875, ci_high: 183.369, ratio_to_best: 1.254}
- {strategy: markov, size: 20, density: 0.5, games: 40, solved: 40, mean_queries: 101.475, ci_low: 74.552, ci_high: 138.12, ratio_to_best: 1.38}
- {strategy: markov, size: 20, density: 0.8, games: 40, solved: 40, mean_queries: 136.75, ci_low: 105.27, ci_high: 177.643, ratio_to_best: 1.432}
- {strategy: dijkstra, size: 5, density: 0.0, games: 40, solved: 40, mean_queries: 41.45, ci_low: 24.252, ci_high: 70.845, ratio_to_best: 1.312}
- {strategy: dijkstra, size: 5, density: 0.1, games: 40, solved: 40, mean_queries: 44.7, ci_low: 23.95, ci_high: 83.428, ratio_to_best: 1.506}
- {strategy: dijkstra, size: 5, density: 0.3, games: 40, solved: 40, mean_queries: 25.675, ci_low: 16.188, ci_high: 40.722, ratio_to_best: 1.166}
- {strategy: dijkstra, size: 5, density: 0.5, games: 40, solved: 40, mean_queries: 22.2, ci_low: 13.483, ci_high: 36.552, ratio_to_best: 1.178}
- {strategy: dijkstra, size: 5, density: 0.8, games: 40, solved: 40, mean_queries: 33.625, ci_low: 20.539, ci_high: 55.049, ratio_to_best: 1.65}
- {strategy: dijkstra, size: 10, density: 0.0, games: 40, solved: 40, mean_queries: 136.775, ci_low: 84.125, ci_high: 222.376, ratio_to_best: 1.679}
- {strategy: dijkstra, size: 10, density: 0.1, games: 40, solved: 40, mean_queries: 155.525, ci_low: 83.709, ci_high: 288.952, ratio_to_best: 1.693}
- {strategy: dijkstra, size: 10, density: 0.3, games: 40, solved: 40, mean_queries: 68.175, ci_low: 44.055, ci_high: 105.501, ratio_to_best: 1.185}
- {strategy: dijkstra, size: 10, density: 0.5, games: 40, solved: 40, mean_queries: 48.375, ci_low: 35.661, ci_high: 65.622, ratio_to_best: 1.699}
- {strategy: dijkstra, size: 10, density: 0.8, games: 40, solved: 40, mean_queries: 71.55, ci_low: 37.753, ci_high: 135.603, ratio_to_best: 1.468}
- {strategy: dijkstra, size: 20, density: 0.0, games: 40, solved: 40, mean_queries: 405.275, ci_low: 258.176, ci_high: 636.185, ratio_to_best: 2.054}
- {strategy: dijkstra, size: 20, density: 0.1, games: 40, solved: 40, mean_queries: 306.725, ci_low: 220.187, ci_high: 427.274, ratio_to_best: 2.318}
- {strategy: dijkstra, size: 20, density: 0.3, games: 40, solved: 40, mean_queries: 138.025, ci_low: 102.145, ci_high: 186.508, ratio_to_best: 1.285}
- {strategy: dijkstra, size: 20, density: 0.5, games: 40, solved: 40, mean_queries: 80.875, ci_low: 56.196, ci_high: 116.392, ratio_to_best: 1.1}
- {strategy: dijkstra, size: 20, density: 0.8, games: 40, solved: 40, mean_queries: 126.55, ci_low: 91.772, ci_high: 174.508, ratio_to_best: 1.325}
- {strategy: greedy, size: 5, density: 0.0, games: 40, solved: 40, mean_queries: 179.325, ci_low: 106.282, ci_high: 302.566, ratio_to_best: 5.675}
- {strategy: greedy, size: 5, density: 0.1, games: 40, solved: 40, mean_queries: 158.45, ci_low: 89.532, ci_high: 280.418, ratio_to_best: 5.34}
- {strategy: greedy, size: 5, density: 0.3, games: 40, solved: 40, mean_queries: 81.375, ci_low: 30.737, ci_high: 215.44, ratio_to_best: 3.695}
- {strategy: greedy, size: 5, density: 0.5, games: 40, solved: 40, mean_queries: 40.475, ci_low: 17.098, ci_high: 95.813, ratio_to_best: 2.147}
- {strategy: greedy, size: 5, density: 0.8, games: 40, solved: 40, mean_queries: 47.85, ci_low: 22.74, ci_high: 100.687, ratio_to_best: 2.348}
- {strategy: greedy, size: 10, density: 0.0, games: 40, solved: 40, mean_queries: 848.125, ci_low: 570.758, ci_high: 1260.282, ratio_to_best: 10.41}
- {strategy: greedy, size: 10, density: 0.1, games: 40, solved: 40, mean_queries: 519.675, ci_low: 331.593, ci_high: 814.438, ratio_to_best: 5.658}
- {strategy: greedy, size: 10, density: 0.3, games: 40, solved: 40, mean_queries: 305.65, ci_low: 200.751, ci_high: 465.361, ratio_to_best: 5.313}
- {strategy: greedy, size: 10, density: 0.5, games: 40, solved: 40, mean_queries: 240.55, ci_low: 145.923, ci_high: 396.54, ratio_to_best: 8.448}
- {strategy: greedy, size: 10, density: 0.8, games: 40, solved: 40, mean_queries: 106.65, ci_low: 56.613, ci_high: 200.913, ratio_to_best: 2.189}
- {strategy: greedy, size: 20, density: 0.0, games: 40, solved: 40, mean_queries: 2654.375, ci_low: 1939.172, ci_high: 3633.359, ratio_to_best: 13.453}
- {strategy: greedy, size: 20, density: 0.1, games: 40, solved: 40, mean_queries: 1517.525, ci_low: 966.263, ci_high: 2383.287, ratio_to_best: 11.466}
- {strategy: greedy, size: 20, density: 0.3, games: 40, solved: 40, mean_queries: 729.0, ci_low: 455.771, ci_high: 1166.025, ratio_to_best: 6.789}
- {strategy: greedy, size: 20, density: 0.5, games: 40, solved: 40, mean_queries: 186.775, ci_low: 118.28, ci_high: 294.935, ratio_to_best: 2.54}
- {strategy: greedy, size: 20, density: 0.8, games: 40, solved: 40, mean_queries: 242.075, ci_low: 172.672, ci_high: 339.373, ratio_to_best: 2.535}
- {strategy: random, size: 5, density: 0.0, games: 40, solved: 40, mean_queries: 216.575, ci_low: 130.411, ci_high: 359.669, ratio_to_best: 6.854}
- {strategy: random, size: 5, density: 0.1, games: 40, solved: 40, mean_queries: 186.525, ci_low: 120.473, ci_high: 288.791, ratio_to_best: 6.286}
- {strategy: random, size: 5, density: 0.3, games: 40, solved: 40, mean_queries: 151.125, ci_low: 63.794, ci_high: 358.007, ratio_to_best: 6.862}
- {strategy: random, size: 5, density: 0.5, games: 40, solved: 40, mean_queries: 170.875, ci_low: 91.305, ci_high: 319.789, ratio_to_best: 9.065}
- {strategy: random, size: 5, density: 0.8, games: 40, solved: 40, mean_queries: 305.625, ci_low: 118.42, ci_high: 788.771, ratio_to_best: 15.0}
- {strategy: random, size: 10, density: 0.0, games: 40, solved: 40, mean_queries: 741.925, ci_low: 397.431, ci_high: 1385.027, ratio_to_best: 9.106}
- {strategy: random, size: 10, density: 0.1, games: 40, solved: 40, mean_queries: 754.375, ci_low: 479.964, ci_high: 1185.675, ratio_to_best: 8.213}
- {strategy: random, size: 10, density: 0.3, games: 40, solved: 40, mean_queries: 756.15, ci_low: 452.615, ci_high: 1263.243, ratio_to_best: 13.145}
- {strategy: random, size: 10, density: 0.5, games: 40, solved: 40, mean_queries: 655.5, ci_low: 395.668, ci_high: 1085.96, ratio_to_best: 23.02}
- {strategy: random, size: 10, density: 0.8, games: 40, solved: 40, mean_queries: 740.725, ci_low: 394.552, ci_high: 1390.624, ratio_to_best: 15.202}
- {strategy: random, size: 20, density: 0.0, games: 40, solved: 40, mean_queries: 3180.775, ci_low: 1311.952, ci_high: 7711.659, ratio_to_best: 16.122}
- {strategy: random, size: 20, density: 0.1, games: 40, solved: 40, mean_queries: 3122.775, ci_low: 1884.562, ci_high: 5174.53, ratio_to_best: 23.595}
- {strategy: random, size: 20, density: 0.3, games: 40, solved: 40, mean_queries: 2524.325, ci_low: 1659.13, ci_high: 3840.697, ratio_to_best: 23.509}
- {strategy: random, size: 20, density: 0.5, games: 40, solved: 40, mean_queries: 2330.575, ci_low: 1410.318, ci_high: 3851.315, ratio_to_best: 31.698}
- {strategy: random, size: 20, density: 0.8, games: 40, solved: 40, mean_queries: 2631.2, ci_low: 1325.84, ci_high: 5221.757, ratio_to_best: 27.559}
- {strategy: mover, size: 5, density: 0.0, games: 40, solved: 6, mean_queries: 850001.8, ci_low: 602145.127, ci_high: 1000000.0, ratio_to_best: 26898.791}
- {strategy: mover, size: 5, density: 0.1, games: 40, solved: 16, mean_queries: 600124.0, ci_low: 319111.287, ci_high: 1000000.0, ratio_to_best: 20223.218}
- {strategy: mover, size: 5, density: 0.3, games: 40, solved: 38, mean_queries: 50082.975, ci_low: 9437.084, ci_high: 227221.697, ratio_to_best: 2273.915}
- {strategy: mover, size: 5, density: 0.5, games: 40, solved: 31, mean_queries: 225027.675, ci_low: 76181.072, ci_high: 662526.303, ratio_to_best: 11937.808}
- {strategy: mover, size: 5, density: 0.8, games: 40, solved: 21, mean_queries: 475050.525, ci_low: 214149.229, ci_high: 1000000.0, ratio_to_best: 23315.363}
- {strategy: mover, size: 10, density: 0.0, games: 40, solved: 1, mean_queries: 975000.175, ci_low: 917641.411, ci_high: 1000000.0, ratio_to_best: 11966.863}
- {strategy: mover, size: 10, density: 0.1, games: 40, solved: 13, mean_queries: 675374.55, ci_low: 392066.459, ci_high: 1000000.0, ratio_to_best: 7353.016}
- {strategy: mover, size: 10, density: 0.3, games: 40, solved: 26, mean_queries: 350425.025, ci_low: 164793.655, ci_high: 745160.353, ratio_to_best: 6091.7}
- {strategy: mover, size: 10, density: 0.5, games: 40, solved: 34, mean_queries: 150211.225, ci_low: 47469.933, ci_high: 470358.469, ratio_to_best: 5275.197}
- {strategy: mover, size: 10, density: 0.8, games: 40, solved: 15, mean_queries: 625034.525, ci_low: 312816.814, ci_high: 1000000.0, ratio_to_best: 12827.799}
- {strategy: mover, size: 20, density: 0.0, games: 40, solved: 0, mean_queries: 1000000.0, ci_low: 1000000.0, ci_high: 1000000.0, ratio_to_best: 5068.424}
- {strategy: mover, size: 20, density: 0.1, games: 40, solved: 14, mean_queries: 650177.85, ci_low: 364431.276, ci_high: 1000000.0, ratio_to_best: 4912.564}
- {strategy: mover, size: 20, density: 0.3, games: 40, solved: 35, mean_queries: 125578.275, ci_low: 46293.294, ci_high: 340652.001, ratio_to_best: 1169.53}
- {strategy: mover, size: 20, density: 0.5, games: 40, solved: 37, mean_queries: 76100.125, ci_low: 7395.579, ci_high: 482229.013, ratio_to_best: 1035.024}
- {strategy: mover, size: 20, density: 0.8, games: 40, solved: 0, mean_queries: 1000000.0, ci_low: 1000000.0, ci_high: 1000000.0, ratio_to_best: 10473.946}
rules_version: 1
seed: 0
games_per_board: 5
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
  games: 40
  failed: 0
  digest: 34903d16738a2377
  bundles: [398, 68, 53, 3, 508, 278, 627, 33, 201, 57, 28, 692, 616, 1075, 103, 49, 62, 125, 439, 26, 204, 224, 395, 4, 282, 246, 68, 109, 289, 340, 61, 8, 113, 20, 12, 185, 225, 255, 117, 65]
- strategy: random
  size: 5
  density: 0.1
  games: 40
  failed: 0
  digest: cb885ddd008c5d2c
  bundles: [376, 313, 187, 227, 96, 35, 35, 66, 168, 205, 7, 240, 20, 23, 33, 41, 357, 97, 236, 124, 149, 9, 118, 128, 327, 204, 681, 6, 482, 356, 32, 169, 45, 333, 72, 16, 419, 568, 343, 118]
- strategy: random
  size: 5
  density: 0.3
  games: 40
  failed: 0
  digest: 1f57cfa7c1dc98ae
  bundles: [3, 1, 121, 7, 57, 9, 146, 90, 118, 144, 379, 106, 8, 5, 32, 11, 173, 11, 43, 7, 113, 104, 174, 207, 683, 211, 5, 83, 8, 5, 714, 365, 420, 491, 502, 110, 106, 69, 109, 95]
- strategy: random
  size: 5
  density: 0.5
  games: 40
  failed: 0
  digest: 9216bbf7c5bf85a9
  bundles: [319, 37, 1093, 11, 16, 33, 535, 54, 216, 3, 226, 3, 8, 133, 412, 74, 751, 124, 130, 19, 1148, 146, 29, 43, 43, 419, 214, 20, 105, 58, 14, 43, 15, 240, 3, 20, 3, 23, 16, 36]
- strategy: random
  size: 5
  density: 0.8
  games: 40
  failed: 0
  digest: 2191feb6a1186d36
  bundles: [1014, 233, 466, 98, 510, 1041, 467, 461, 2301, 158, 28, 35, 30, 17, 530, 538, 1284, 129, 1529, 258, 23, 21, 115, 4, 94, 25, 63, 50, 180, 9, 62, 48, 243, 8, 4, 5, 50, 58, 13, 23]
- strategy: random
  size: 10
  density: 0.0
  games: 40
  failed: 0
  digest: 8eb200a1492f00a9
  bundles: [471, 333, 570, 331, 348, 934, 239, 256, 193, 347, 427, 3445, 689, 2042, 1537, 30, 53, 231, 134, 457, 368, 331, 60, 377, 1325, 734, 190, 275, 192, 391, 617, 1778, 734, 2114, 2149, 2154, 617, 822, 664, 718]
- strategy: random
  size: 10
  density: 0.1
  games: 40
  failed: 0
  digest: cfa1bdcbba9df0f8
  bundles: [434, 291, 664, 152, 1055, 909, 2949, 1340, 1589, 171, 610, 1515, 1496, 1629, 1395, 611, 1391, 620, 12, 405, 968, 102, 2417, 324, 187, 133, 613, 444, 108, 592, 23, 724, 148, 280, 324, 933, 315, 433, 1653, 216]
- strategy: random
  size: 10
  density: 0.3
  games: 40
  failed: 0
  digest: 7d1db40117ad4878
  bundles: [293, 24, 373, 122, 125, 420, 425, 70, 277, 225, 2691, 767, 70, 1064, 364, 2800, 20, 417, 85, 202, 619, 2244, 70, 2176, 310, 2845, 185, 2228, 344, 2463, 1357, 131, 1061, 598, 141, 111, 926, 514, 1005, 84]
- strategy: random
  size: 10
  density: 0.5
  games: 40
  failed: 0
  digest: 620761c0281a1bc7
  bundles: [819, 692, 50, 2160, 661, 191, 154, 855, 49, 46, 1231, 575, 888, 1037, 85, 36, 2279, 161, 380, 485, 214, 118, 452, 204, 149, 12, 1793, 364, 147, 373, 497, 753, 386, 248, 393, 1131, 665, 4887, 421, 179]
- strategy: random
  size: 10
  density: 0.8
  games: 40
  failed: 0
  digest: 972edca81038d301
  bundles: [2059, 708, 56, 296, 3, 521, 311, 66, 80, 1440, 368, 1439, 711, 199, 234, 1293, 1309, 3497, 525, 220, 1391, 122, 695, 284, 676, 2175, 2106, 991, 1843, 1872, 46, 827, 32, 24, 198, 3, 685, 10, 29, 285]
- strategy: random
  size: 20
  density: 0.0
  games: 40
  failed: 0
  digest: 2f2ff19b0d9fbfb3
  bundles: [13435, 7540, 9625, 11634, 11869, 144, 1286, 1679, 3483, 5071, 1169, 1203, 777, 1299, 2588, 531, 2282, 994, 2293, 1983, 6272, 4884, 5666, 2357, 5853, 2213, 88, 430, 2335, 1037, 2308, 2671, 4380, 2458, 923, 377, 637, 651, 143, 663]
- strategy: random
  size: 20
  density: 0.1
  games: 40
  failed: 0
  digest: a9b33d8d31afac5b
  bundles: [7098, 4275, 12110, 5953, 3423, 6560, 4483, 3568, 3503, 3374, 115, 62, 634, 609, 35, 670, 3409, 8670, 2819, 2075, 4764, 1691, 956, 151, 1259, 438, 667, 187, 2144, 6459, 877, 1752, 7752, 7381, 381, 667, 3597, 2163, 3567, 4613]
- strategy: random
  size: 20
  density: 0.3
  games: 40
  failed: 0
  digest: 2f47d28ef35f5407
  bundles: [793, 657, 1776, 7421, 746, 900, 1180, 1081, 549, 2063, 1369, 1364, 1612, 6315, 2505, 385, 3349, 3727, 806, 8577, 6885, 7644, 1247, 1037, 1306, 1251, 699, 1851, 3459, 1689, 811, 1773, 326, 12678, 6947, 860, 1454, 1233, 174, 474]
- strategy: random
  size: 20
  density: 0.5
  games: 40
  failed: 0
  digest: f145bd17535edc25
  bundles: [361, 531, 499, 1339, 1433, 109, 244, 1045, 6573, 7664, 62, 2501, 697, 137, 1045, 421, 913, 300, 298, 346, 1511, 3736, 2261, 493, 6623, 3456, 1122, 380, 808, 8749, 13998, 3100, 3072, 607, 515, 4240, 3254, 259, 6228, 2293]
- strategy: random
  size: 20
  density: 0.8
  games: 40
  failed: 0
  digest: 7684db5af40520ba
  bundles: [2246, 2799, 994, 1208, 6185, 556, 1099, 238, 291, 705, 2321, 591, 540, 1533, 3997, 341, 284, 1165, 2791, 736, 126, 507, 544, 702, 68, 6260, 7465, 3814, 2080, 1867, 4899, 8528, 6760, 7819, 5508, 4481, 5636, 1155, 3049, 3360]
- strategy: mover
  size: 5
  density: 0.0
  games: 40
  failed: 34
  digest: 1429e11dbfa1861f
  bundles: [1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 4, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 2, 5, 36, 15, 10, 1000000, 1000000, 1000000, 1000000, 1000000]
- strategy: mover
  size: 5
  density: 0.1
  games: 40
  failed: 24
  digest: ada9922244db9ae4
  bundles: [1000000, 1000000, 1000000, 1000000, 1000000, 564, 2, 1, 1248, 698, 1000000, 1000000, 1000000, 1000000, 144, 1000000, 1, 1000000, 1000000, 1000000, 1090, 9, 74, 37, 777, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1, 310, 1, 3]
- strategy: mover
  size: 5
  density: 0.3
  games: 40
  failed: 2
  digest: 8501a6b7b40615a7
  bundles: [99, 1, 89, 48, 50, 263, 64, 152, 102, 83, 6, 25, 8, 5, 1000000, 10, 49, 11, 29, 7, 119, 124, 115, 6, 13, 3, 5, 14, 8, 2, 91, 27, 409, 67, 118, 1000000, 24, 46, 34, 993]
- strategy: mover
  size: 5
  density: 0.5
  games: 40
  failed: 9
  digest: b3d50a2074f91101
  bundles: [1000000, 9, 20, 125, 1000000, 20, 1000000, 2, 1000000, 3, 1, 1, 8, 11, 44, 33, 69, 51, 80, 32, 26, 36, 1000000, 39, 99, 1000000, 1000000, 1000000, 18, 1000000, 14, 7, 19, 5, 1, 68, 3, 188, 40, 35]
- strategy: mover
  size: 5
  density: 0.8
  games: 40
  failed: 19
  digest: 4460a1b1b6fc8281
  bundles: [1000000, 157, 23, 101, 60, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 865, 260, 17, 347, 1000000, 1000000, 1000000, 1000000, 1000000, 5, 7, 1, 7, 3, 94, 8, 1000000, 1000000, 9, 10, 24, 11, 8, 4, 1000000, 1000000, 1000000, 1000000, 1000000]
- strategy: mover
  size: 10
  density: 0.0
  games: 40
  failed: 39
  digest: 670ae056e3cb4835
  bundles: [1000000, 7, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000]
- strategy: mover
  size: 10
  density: 0.1
  games: 40
  failed: 27
  digest: 9f315abf1c0edc79
  bundles: [1000000, 108, 370, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 182, 14043, 3, 12, 38, 89, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 23, 15, 10, 62, 27, 1000000, 1000000, 1000000, 1000000, 1000000]
- strategy: mover
  size: 10
  density: 0.3
  games: 40
  failed: 14
  digest: ce488bf142a9d7b6
  bundles: [39, 102, 347, 31, 35, 19, 232, 149, 96, 225, 12599, 240, 80, 1000000, 1000000, 1000000, 7, 216, 1000000, 7, 387, 1000000, 1000000, 232, 86, 1000000, 1000000, 1000000, 1000000, 1000000, 146, 1000000, 482, 175, 563, 19, 393, 94, 1000000, 1000000]
- strategy: mover
  size: 10
  density: 0.5
  games: 40
  failed: 6
  digest: ea94d57647325420
  bundles: [31, 36, 346, 92, 5, 194, 200, 144, 378, 27, 115, 1000000, 11, 1000000, 1000000, 167, 607, 36, 475, 506, 240, 239, 564, 1000000, 172, 12, 428, 109, 1000000, 7, 148, 9, 319, 172, 102, 821, 108, 1000000, 1279, 350]
- strategy: mover
  size: 10
  density: 0.8
  games: 40
  failed: 25
  digest: b840deb7726454af
  bundles: [7, 11, 6, 51, 3, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 39, 97, 770, 263, 15, 3, 1, 62, 29, 24]
- strategy: mover
  size: 20
  density: 0.0
  games: 40
  failed: 40
  digest: 1e715a8a6d649063
  bundles: [1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000]
- strategy: mover
  size: 20
  density: 0.1
  games: 40
  failed: 26
  digest: a733e495bcc40591
  bundles: [1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 548, 25, 479, 114, 188, 1000000, 1000000, 1000000, 1000000, 1000000, 790, 237, 175, 201, 282, 1000000, 972, 2350, 241, 1000000, 1000000, 1000000, 1000000, 1000000, 512, 1000000, 1000000, 1000000, 1000000, 1000000]
- strategy: mover
  size: 20
  density: 0.3
  games: 40
  failed: 5
  digest: 6cb940cecad95e38
  bundles: [246, 1023, 119, 696, 99, 15, 332, 390, 21, 148, 179, 265, 518, 747, 897, 216, 171, 326, 877, 1000000, 774, 115, 1761, 175, 1000000, 245, 2559, 179, 4445, 419, 1000000, 528, 229, 1837, 1000000, 1000000, 252, 1079, 614, 635]
- strategy: mover
  size: 20
  density: 0.5
  games: 40
  failed: 3
  digest: 2840823eb6c3cb14
  bundles: [1000000, 1000000, 1025, 1000000, 5277, 190, 311, 373, 479, 3341, 620, 154, 2787, 307, 84, 154, 940, 748, 76, 451, 104, 293, 84, 1191, 3233, 4062, 1549, 1815, 3722, 2737, 150, 29, 257, 607, 30, 1196, 2381, 2307, 307, 634]
- strategy: mover
  size: 20
  density: 0.8
  games: 40
  failed: 40
  digest: 1e715a8a6d649063
  bundles: [1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000, 1000000]
- strategy: greedy
  size: 5
  density: 0.0
  games: 40
  failed: 0
  digest: 348e2134b4fdc181
  bundles: [25, 101, 17, 221, 361, 400, 338, 127, 530, 432, 74, 209, 245, 158, 59, 263, 14, 25, 439, 4, 16, 123, 320, 4, 22, 90, 568, 278, 295, 59, 2, 5, 5, 7, 10, 2, 380, 199, 464, 282]
- strategy: greedy
  size: 5
  density: 0.1
  games: 40
  failed: 0
  digest: e2f8b257ad981354
  bundles: [402, 116, 159, 230, 94, 14, 2, 1, 84, 1, 24, 68, 218, 26, 54, 71, 1, 227, 83, 562, 539, 503, 271, 112, 331, 217, 47, 6, 226, 46, 277, 172, 97, 468, 207, 366, 1, 11, 1, 3]
- strategy: greedy
  size: 5
  density: 0.3
  games: 40
  failed: 0
  digest: b9cdff9b483e6e5f
  bundles: [3, 1, 83, 67, 38, 55, 40, 13, 27, 35, 9, 5, 8, 5, 22, 9, 46, 11, 38, 7, 123, 367, 317, 183, 251, 3, 5, 14, 8, 2, 143, 63, 94, 28, 79, 323, 79, 528, 13, 110]
- strategy: greedy
  size: 5
  density: 0.5
  games: 40
  failed: 0
  digest: 9fd23490f736e29e
  bundles: [11, 9, 13, 97, 30, 59, 121, 2, 54, 3, 1, 1, 52, 10, 54, 165, 322, 28, 78, 97, 33, 53, 52, 18, 43, 48, 17, 22, 9, 28, 14, 7, 1, 5, 1, 19, 3, 7, 18, 14]
- strategy: greedy
  size: 5
  density: 0.8
  games: 40
  failed: 0
  digest: 7e22c5b94d961d5b
  bundles: [25, 2, 38, 57, 11, 134, 119, 107, 65, 72, 25, 285, 129, 48, 37, 225, 40, 81, 26, 80, 6, 8, 1, 4, 1, 25, 37, 55, 15, 9, 38, 24, 11, 13, 4, 5, 23, 15, 8, 6]
- strategy: greedy
  size: 10
  density: 0.0
  games: 40
  failed: 0
  digest: 86089cd983f166b1
  bundles: [3, 7, 569, 879, 1035, 378, 1946, 1437, 789, 205, 1436, 949, 2222, 856, 768, 691, 343, 648, 324, 686, 115, 1339, 37, 472, 406, 288, 628, 1205, 148, 441, 607, 1380, 722, 1372, 854, 1316, 1002, 2098, 1189, 2135]
- strategy: greedy
  size: 10
  density: 0.1
  games: 40
  failed: 0
  digest: 76f7e640e7b5064b
  bundles: [111, 421, 324, 681, 812, 1831, 800, 57, 1470, 420, 939, 159, 428, 662, 980, 400, 55, 25, 490, 154, 620, 698, 508, 796, 505, 836, 700, 368, 340, 217, 2, 55, 6, 130, 46, 641, 104, 1169, 1048, 779]
- strategy: greedy
  size: 10
  density: 0.3
  games: 40
  failed: 0
  digest: 1b4e666984da185e
  bundles: [28, 215, 449, 314, 399, 376, 538, 6, 285, 18, 470, 366, 149, 1159, 418, 85, 28, 269, 161, 123, 634, 140, 132, 631, 543, 183, 134, 41, 97, 67, 148, 573, 35, 470, 91, 713, 635, 218, 431, 454]
- strategy: greedy
  size: 10
  density: 0.5
  games: 40
  failed: 0
  digest: f37a305c9a2f34fc
  bundles: [623, 408, 102, 59, 761, 10, 517, 27, 92, 418, 57, 310, 18, 53, 57, 153, 371, 463, 726, 576, 20, 22, 64, 51, 26, 87, 102, 60, 341, 164, 70, 505, 315, 172, 356, 262, 521, 32, 165, 486]
- strategy: greedy
  size: 10
  density: 0.8
  games: 40
  failed: 0
  digest: 70e1734f287d5a91
  bundles: [56, 82, 12, 62, 48, 43, 88, 73, 65, 95, 166, 65, 316, 215, 86, 123, 86, 97, 470, 127, 51, 45, 119, 69, 31, 182, 335, 135, 388, 189, 19, 20, 13, 35, 7, 3, 1, 10, 3, 236]
- strategy: greedy
  size: 20
  density: 0.0
  games: 40
  failed: 0
  digest: cfd44c0342da357b
  bundles: [6194, 2480, 3822, 6333, 4980, 3679, 2341, 3946, 1893, 2260, 2521, 4300, 1552, 1574, 840, 2687, 3314, 3728, 3400, 2591, 3350, 1639, 2872, 3524, 2053, 3051, 1527, 851, 1752, 1356, 2510, 1727, 2183, 2632, 2337, 1536, 1384, 2356, 2233, 867]
- strategy: greedy
  size: 20
  density: 0.1
  games: 40
  failed: 0
  digest: cce389c2c45de6f6
  bundles: [1939, 1924, 1944, 2521, 1018, 736, 1157, 414, 1418, 1200, 23, 1294, 1, 682, 830, 1713, 2282, 1215, 3121, 434, 1783, 41, 1058, 727, 1788, 100, 1637, 1759, 76, 127, 923, 1224, 3223, 4076, 5369, 1980, 1874, 1946, 2690, 2434]
- strategy: greedy
  size: 20
  density: 0.3
  games: 40
  failed: 0
  digest: e2385b190db5949c
  bundles: [1286, 105, 551, 166, 2008, 151, 1208, 170, 677, 105, 119, 417, 496, 280, 34, 54, 145, 99, 2207, 444, 1489, 475, 1874, 1285, 1707, 281, 274, 944, 1203, 978, 1072, 1028, 1800, 1118, 1316, 196, 793, 486, 42, 77]
- strategy: greedy
  size: 20
  density: 0.5
  games: 40
  failed: 0
  digest: 3e75d1873b468391
  bundles: [86, 243, 297, 242, 168, 243, 59, 127, 45, 36, 19, 55, 406, 316, 318, 43, 22, 93, 65, 75, 170, 244, 88, 217, 467, 102, 679, 443, 359, 334, 48, 29, 77, 184, 192, 404, 134, 110, 111, 121]
- strategy: greedy
  size: 20
  density: 0.8
  games: 40
  failed: 0
  digest: e126923803c20163
  bundles: [241, 193, 213, 125, 229, 277, 136, 185, 248, 617, 175, 371, 66, 97, 217, 234, 324, 322, 119, 473, 40, 44, 76, 30, 101, 290, 336, 171, 752, 410, 224, 122, 498, 234, 228, 348, 277, 232, 225, 183]
- strategy: dijkstra
  size: 5
  density: 0.0
  games: 40
  failed: 0
  digest: b970dbe1868373bc
  bundles: [27, 22, 18, 26, 26, 27, 14, 37, 47, 20, 23, 30, 19, 13, 18, 75, 76, 74, 18, 47, 154, 101, 185, 4, 9, 46, 70, 50, 46, 34, 13, 2, 5, 7, 10, 2, 53, 55, 33, 122]
- strategy: dijkstra
  size: 5
  density: 0.1
  games: 40
  failed: 0
  digest: 21aeb58296e32884
  bundles: [84, 74, 65, 178, 119, 29, 35, 1, 18, 1, 7, 18, 11, 57, 2, 124, 61, 112, 49, 67, 73, 23, 45, 37, 18, 71, 29, 75, 10, 5, 49, 76, 23, 51, 48, 27, 1, 11, 1, 3]
- strategy: dijkstra
  size: 5
  density: 0.3
  games: 40
  failed: 0
  digest: 95c5e0461be03f00
  bundles: [3, 1, 22, 42, 37, 39, 86, 56, 4, 51, 9, 5, 8, 5, 23, 9, 51, 11, 38, 7, 14, 52, 34, 11, 8, 3, 5, 14, 8, 2, 39, 30, 30, 92, 16, 38, 2, 45, 46, 31]
- strategy: dijkstra
  size: 5
  density: 0.5
  games: 40
  failed: 0
  digest: c2ea1e3a0743d184
  bundles: [73, 6, 10, 11, 23, 22, 9, 11, 26, 14, 1, 1, 9, 10, 38, 60, 15, 40, 89, 38, 21, 31, 19, 32, 33, 49, 17, 47, 18, 12, 14, 7, 1, 5, 1, 19, 8, 25, 9, 14]
- strategy: dijkstra
  size: 5
  density: 0.8
  games: 40
  failed: 0
  digest: cd243beaa37a27b1
  bundles: [48, 23, 36, 46, 24, 28, 64, 55, 39, 44, 22, 25, 47, 48, 31, 31, 41, 90, 31, 149, 6, 7, 1, 4, 1, 4, 8, 42, 57, 9, 26, 24, 11, 11, 4, 18, 23, 29, 8, 130]
- strategy: dijkstra
  size: 10
  density: 0.0
  games: 40
  failed: 0
  digest: 97ac78cdeddaf254
  bundles: [23, 15, 219, 144, 108, 45, 117, 65, 128, 101, 207, 126, 418, 269, 330, 41, 62, 73, 99, 28, 70, 164, 69, 31, 64, 159, 24, 25, 122, 70, 184, 542, 11, 11, 144, 214, 308, 187, 260, 194]
- strategy: dijkstra
  size: 10
  density: 0.1
  games: 40
  failed: 0
  digest: 34e6ee7193bc5300
  bundles: [246, 54, 28, 171, 94, 173, 122, 11, 236, 54, 681, 36, 227, 372, 385, 138, 33, 2, 12, 38, 34, 239, 48, 286, 193, 60, 192, 44, 195, 240, 2, 27, 6, 3, 11, 635, 195, 174, 120, 404]
- strategy: dijkstra
  size: 10
  density: 0.3
  games: 40
  failed: 0
  digest: c586c292247de40e
  bundles: [18, 52, 22, 124, 18, 24, 33, 3, 58, 70, 298, 68, 92, 19, 63, 61, 7, 19, 42, 7, 75, 53, 69, 110, 219, 59, 69, 82, 46, 32, 145, 32, 193, 134, 76, 44, 67, 47, 45, 32]
- strategy: dijkstra
  size: 10
  density: 0.5
  games: 40
  failed: 0
  digest: d38ec4e2edf09d30
  bundles: [83, 48, 41, 39, 5, 16, 58, 72, 39, 15, 64, 61, 22, 77, 54, 36, 160, 32, 149, 62, 20, 40, 22, 25, 97, 50, 12, 48, 54, 93, 28, 76, 32, 19, 11, 44, 52, 12, 44, 23]
- strategy: dijkstra
  size: 10
  density: 0.8
  games: 40
  failed: 0
  digest: 8e0c59ed21d96940
  bundles: [39, 22, 20, 107, 11, 19, 100, 50, 195, 54, 27, 204, 105, 58, 70, 87, 89, 106, 113, 97, 38, 43, 147, 53, 28, 164, 154, 170, 249, 143, 19, 20, 9, 20, 7, 3, 1, 10, 3, 8]
- strategy: dijkstra
  size: 20
  density: 0.0
  games: 40
  failed: 0
  digest: 716b47beea21df6a
  bundles: [401, 1106, 1059, 1502, 231, 94, 698, 264, 478, 135, 433, 576, 1043, 456, 459, 331, 638, 244, 168, 582, 312, 218, 390, 299, 394, 99, 336, 209, 115, 212, 421, 237, 179, 425, 202, 34, 384, 182, 326, 339]
- strategy: dijkstra
  size: 20
  density: 0.1
  games: 40
  failed: 0
  digest: f1fbc38d1604654c
  bundles: [688, 91, 197, 176, 255, 434, 158, 719, 320, 114, 346, 372, 1, 251, 30, 710, 256, 209, 720, 396, 155, 55, 112, 169, 96, 352, 397, 42, 167, 238, 509, 52, 726, 642, 395, 560, 62, 97, 666, 334]
- strategy: dijkstra
  size: 20
  density: 0.3
  games: 40
  failed: 0
  digest: af0a3304e7eca1f2
  bundles: [51, 202, 47, 176, 104, 112, 94, 78, 46, 300, 167, 100, 129, 139, 59, 282, 220, 260, 75, 258, 229, 45, 262, 133, 106, 245, 100, 183, 321, 146, 155, 66, 68, 49, 45, 185, 96, 55, 46, 87]
- strategy: dijkstra
  size: 20
  density: 0.5
  games: 40
  failed: 0
  digest: 7599e8dcd8362514
  bundles: [91, 122, 82, 81, 29, 48, 74, 136, 197, 48, 28, 47, 55, 53, 121, 70, 64, 27, 102, 39, 45, 100, 50, 59, 31, 75, 169, 95, 399, 59, 122, 26, 15, 100, 12, 70, 78, 107, 22, 87]
- strategy: dijkstra
  size: 20
  density: 0.8
  games: 40
  failed: 0
  digest: cfb938480a0e1ce6
  bundles: [163, 137, 121, 125, 182, 41, 192, 116, 58, 37, 102, 48, 92, 129, 100, 106, 52, 118, 91, 146, 91, 35, 59, 30, 68, 277, 191, 137, 229, 84, 159, 166, 115, 148, 145, 285, 117, 130, 236, 204]
- strategy: markov
  size: 5
  density: 0.0
  games: 40
  failed: 0
  digest: e48f35c47088de7e
  bundles: [26, 24, 37, 26, 36, 27, 38, 37, 47, 19, 22, 30, 19, 13, 18, 48, 72, 81, 22, 42, 78, 124, 366, 22, 86, 26, 70, 50, 46, 15, 13, 2, 5, 7, 10, 15, 127, 44, 77, 85]
- strategy: markov
  size: 5
  density: 0.1
  games: 40
  failed: 0
  digest: b457b9059107fb87
  bundles: [98, 94, 75, 58, 51, 29, 35, 1, 18, 1, 7, 18, 11, 69, 2, 41, 37, 53, 6, 8, 27, 9, 115, 37, 18, 67, 29, 104, 10, 5, 30, 55, 67, 124, 100, 47, 1, 11, 1, 3]
- strategy: markov
  size: 5
  density: 0.3
  games: 40
  failed: 0
  digest: 202ae9973c60f310
  bundles: [3, 1, 22, 42, 37, 27, 64, 15, 51, 50, 9, 5, 8, 5, 31, 9, 34, 11, 38, 7, 14, 36, 34, 11, 8, 3, 5, 14, 8, 2, 39, 42, 30, 28, 16, 46, 2, 45, 24, 34]
- strategy: markov
  size: 5
  density: 0.5
  games: 40
  failed: 0
  digest: f68e5ea866779008
  bundles: [11, 88, 13, 56, 22, 22, 9, 11, 26, 14, 1, 1, 8, 10, 36, 16, 43, 35, 70, 52, 21, 31, 41, 16, 51, 87, 17, 59, 18, 56, 14, 7, 1, 5, 1, 20, 3, 7, 12, 14]
- strategy: markov
  size: 5
  density: 0.8
  games: 40
  failed: 0
  digest: 8a299385c3181e1b
  bundles: [13, 2, 14, 25, 19, 28, 64, 56, 35, 34, 22, 30, 36, 80, 46, 38, 109, 97, 35, 64, 6, 7, 1, 4, 1, 25, 10, 42, 57, 9, 26, 18, 11, 13, 4, 5, 20, 15, 8, 12]
- strategy: markov
  size: 10
  density: 0.0
  games: 40
  failed: 0
  digest: ebd52f5784ea75ed
  bundles: [44, 15, 50, 78, 338, 68, 65, 43, 170, 43, 99, 105, 97, 389, 143, 80, 62, 33, 70, 81, 63, 82, 192, 56, 45, 52, 130, 25, 109, 70, 29, 79, 11, 99, 13, 91, 170, 167, 349, 79]
- strategy: markov
  size: 10
  density: 0.1
  games: 40
  failed: 0
  digest: 46d7c08b5001d608
  bundles: [137, 54, 278, 11, 29, 311, 392, 11, 96, 266, 102, 148, 155, 148, 168, 91, 93, 2, 12, 143, 34, 230, 268, 129, 58, 60, 528, 82, 223, 151, 2, 27, 6, 3, 11, 248, 220, 205, 115, 167]
- strategy: markov
  size: 10
  density: 0.3
  games: 40
  failed: 0
  digest: 5a9befb9f0337673
  bundles: [18, 56, 60, 60, 25, 24, 33, 3, 46, 29, 40, 19, 92, 19, 27, 34, 7, 19, 110, 13, 46, 45, 40, 115, 217, 74, 94, 117, 45, 87, 55, 54, 76, 40, 74, 157, 37, 95, 29, 70]
- strategy: markov
  size: 10
  density: 0.5
  games: 40
  failed: 0
  digest: 5b2b73ccd948337f
  bundles: [133, 43, 101, 132, 5, 16, 69, 41, 24, 15, 33, 109, 22, 102, 62, 6, 86, 35, 21, 24, 20, 72, 22, 25, 55, 12, 32, 70, 24, 44, 28, 76, 32, 82, 11, 13, 58, 12, 24, 49]
- strategy: markov
  size: 10
  density: 0.8
  games: 40
  failed: 0
  digest: 72f22ab7ce02739c
  bundles: [32, 11, 20, 107, 3, 15, 30, 24, 23, 48, 23, 61, 68, 23, 115, 87, 139, 370, 202, 104, 109, 82, 157, 36, 151, 149, 135, 188, 230, 244, 19, 44, 47, 18, 6, 3, 1, 10, 3, 8]
- strategy: markov
  size: 20
  density: 0.0
  games: 40
  failed: 0
  digest: 1b8bb3cd17637c96
  bundles: [718, 903, 430, 433, 519, 183, 197, 369, 353, 436, 239, 261, 247, 161, 288, 161, 371, 257, 109, 151, 175, 612, 276, 414, 286, 221, 133, 146, 187, 279, 232, 209, 119, 409, 240, 214, 185, 186, 104, 37]
- strategy: markov
  size: 20
  density: 0.1
  games: 40
  failed: 0
  digest: aded6abfac7115e6
  bundles: [356, 42, 168, 443, 82, 231, 280, 118, 285, 168, 6, 66, 76, 3, 118, 168, 479, 463, 240, 279, 50, 49, 48, 102, 216, 80, 587, 101, 383, 97, 720, 119, 764, 245, 199, 158, 158, 163, 35, 678]
- strategy: markov
  size: 20
  density: 0.3
  games: 40
  failed: 0
  digest: adb3f5a5ff6d739b
  bundles: [66, 118, 88, 27, 250, 37, 78, 173, 102, 217, 87, 34, 115, 201, 169, 285, 50, 329, 147, 181, 188, 78, 417, 243, 19, 103, 134, 379, 61, 88, 435, 29, 68, 64, 109, 102, 36, 39, 26, 14]
- strategy: markov
  size: 20
  density: 0.5
  games: 40
  failed: 0
  digest: 408c294bfe1943c4
  bundles: [51, 386, 82, 158, 126, 102, 124, 143, 301, 110, 46, 50, 143, 74, 69, 61, 64, 46, 72, 142, 82, 70, 105, 26, 92, 53, 79, 299, 43, 77, 129, 39, 27, 128, 12, 73, 49, 38, 197, 91]
- strategy: markov
  size: 20
  density: 0.8
  games: 40
  failed: 0
  digest: b6da06dbfc25807a
  bundles: [163, 78, 121, 125, 96, 64, 155, 130, 82, 253, 132, 82, 103, 81, 132, 90, 152, 167, 140, 152, 63, 24, 91, 113, 68, 389, 191, 139, 192, 169, 183, 155, 206, 160, 134, 132, 195, 101, 131, 136]
- strategy: champion
  size: 5
  density: 0.0
  games: 40
  failed: 0
  digest: 4c854821d03f9a4e
  bundles: [25, 30, 18, 3, 7, 47, 18, 23, 47, 20, 23, 15, 28, 6, 31, 25, 14, 25, 28, 43, 55, 83, 79, 4, 56, 19, 41, 37, 57, 27, 13, 2, 5, 7, 10, 55, 52, 99, 14, 73]
- strategy: champion
  size: 5
  density: 0.1
  games: 40
  failed: 0
  digest: 5a441fbf88c795c5
  bundles: [53, 64, 45, 32, 119, 14, 35, 1, 18, 1, 7, 18, 11, 15, 2, 8, 11, 51, 17, 5, 66, 9, 29, 24, 18, 39, 29, 6, 10, 5, 69, 165, 85, 27, 36, 27, 1, 11, 1, 3]
- strategy: champion
  size: 5
  density: 0.3
  games: 40
  failed: 0
  digest: 4b4e59231c5d00da
  bundles: [3, 1, 22, 42, 37, 50, 40, 12, 4, 33, 9, 5, 8, 5, 22, 9, 17, 11, 35, 7, 14, 52, 34, 11, 8, 3, 5, 12, 8, 2, 63, 42, 30, 28, 16, 38, 15, 88, 24, 16]
- strategy: champion
  size: 5
  density: 0.5
  games: 40
  failed: 0
  digest: 1cbf1115564c4536
  bundles: [25, 6, 13, 35, 25, 4, 30, 2, 43, 3, 1, 1, 9, 10, 48, 16, 3, 28, 12, 45, 21, 32, 41, 16, 65, 49, 34, 21, 12, 20, 14, 7, 1, 5, 1, 20, 3, 7, 12, 14]
- strategy: champion
  size: 5
  density: 0.8
  games: 40
  failed: 0
  digest: 96fd10de278f9b34
  bundles: [13, 2, 14, 25, 19, 42, 47, 55, 28, 34, 22, 25, 18, 23, 24, 31, 41, 48, 13, 39, 6, 8, 1, 4, 1, 4, 8, 28, 57, 9, 26, 18, 11, 13, 4, 5, 20, 15, 8, 6]
- strategy: champion
  size: 10
  density: 0.0
  games: 40
  failed: 0
  digest: 47a38e4f96d1c5b0
  bundles: [118, 59, 40, 33, 120, 46, 61, 112, 128, 94, 199, 199, 115, 117, 150, 23, 62, 13, 99, 28, 63, 49, 70, 38, 38, 52, 67, 51, 43, 47, 115, 153, 11, 11, 13, 156, 147, 74, 111, 134]
- strategy: champion
  size: 10
  density: 0.1
  games: 40
  failed: 0
  digest: 0f18cd3bfb57c94b
  bundles: [44, 42, 56, 114, 55, 111, 33, 251, 217, 94, 116, 173, 108, 158, 141, 141, 32, 20, 12, 90, 34, 54, 71, 56, 65, 87, 144, 82, 35, 100, 2, 27, 6, 3, 11, 169, 85, 235, 376, 24]
- strategy: champion
  size: 10
  density: 0.3
  games: 40
  failed: 0
  digest: f1bf3443fa7272ec
  bundles: [18, 56, 21, 84, 99, 24, 33, 3, 30, 30, 89, 25, 78, 19, 54, 61, 7, 19, 110, 13, 56, 45, 56, 76, 100, 20, 114, 117, 110, 40, 120, 42, 135, 37, 20, 65, 58, 47, 30, 167]
- strategy: champion
  size: 10
  density: 0.5
  games: 40
  failed: 0
  digest: dfd1512b167fb2b4
  bundles: [105, 19, 38, 43, 5, 10, 11, 26, 12, 11, 12, 39, 18, 37, 12, 6, 31, 16, 26, 24, 17, 22, 22, 30, 26, 12, 22, 19, 24, 44, 37, 9, 92, 6, 11, 34, 92, 41, 44, 34]
- strategy: champion
  size: 10
  density: 0.8
  games: 40
  failed: 0
  digest: 5b34397a002a10d9
  bundles: [39, 22, 20, 51, 11, 55, 32, 13, 48, 24, 23, 55, 56, 23, 101, 89, 90, 124, 93, 82, 38, 43, 29, 36, 66, 159, 115, 92, 113, 103, 19, 20, 9, 24, 7, 3, 1, 10, 3, 8]
- strategy: champion
  size: 20
  density: 0.0
  games: 40
  failed: 0
  digest: 8484fb698ebbc609
  bundles: [319, 269, 294, 87, 380, 148, 213, 124, 90, 184, 172, 192, 293, 120, 291, 229, 198, 330, 117, 213, 510, 142, 547, 193, 166, 174, 133, 192, 190, 133, 180, 154, 226, 72, 207, 116, 76, 86, 56, 76]
- strategy: champion
  size: 20
  density: 0.1
  games: 40
  failed: 0
  digest: a202859e2133820d
  bundles: [77, 42, 67, 114, 276, 248, 158, 12, 84, 223, 23, 147, 1, 90, 70, 145, 146, 202, 559, 127, 37, 90, 111, 137, 132, 47, 80, 42, 66, 64, 124, 328, 73, 324, 271, 161, 132, 140, 118, 6]
- strategy: champion
  size: 20
  density: 0.3
  games: 40
  failed: 0
  digest: 4d18270314f1c562
  bundles: [55, 167, 28, 126, 150, 44, 75, 21, 63, 91, 20, 92, 61, 86, 34, 352, 50, 197, 99, 90, 134, 79, 196, 116, 81, 53, 126, 141, 273, 129, 287, 206, 74, 108, 52, 71, 78, 90, 62, 38]
- strategy: champion
  size: 20
  density: 0.5
  games: 40
  failed: 0
  digest: 5e8b6ef707d669c5
  bundles: [51, 146, 252, 72, 29, 66, 93, 132, 155, 28, 128, 92, 28, 47, 72, 9, 39, 84, 60, 39, 137, 52, 39, 16, 26, 79, 251, 81, 43, 137, 46, 39, 86, 19, 7, 103, 38, 38, 22, 60]
- strategy: champion
  size: 20
  density: 0.8
  games: 40
  failed: 0
  digest: 674cf8f1be8ba10f
  bundles: [135, 29, 121, 125, 73, 58, 97, 85, 58, 67, 68, 61, 57, 33, 73, 117, 105, 79, 89, 180, 40, 28, 42, 30, 20, 86, 105, 125, 144, 194, 127, 80, 123, 140, 72, 154, 92, 101, 313, 93]
