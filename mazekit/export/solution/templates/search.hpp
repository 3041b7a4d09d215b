// ---- Selective expectimax. Costs are expected queries ----

constexpr int WON = 24, UNCHANGED = 25, CHOICES = 8, PATIENCE = 100, MAX_DEPTH = 6;

// After so much CPU time it stops looking ahead, and soon after it also sweeps less often.
#if defined(__NO_INLINE__) && (defined(__clang__) || !defined(VECTORS))
constexpr double CALM_SECONDS = TIME_LIMIT / 24.;  // not optimised, and so 30 times as slow
#else
constexpr double CALM_SECONDS = TIME_LIMIT / 3.;
#endif

// The share by which examining a successor usually changes such a cost.
inline double doubt(double cost) { return DOUBT / (1 + cost / DOUBT_HALVING); }

// A choice is 4 * coin + 2 * (the second face's die) + (the first face's die).
struct Node {
  std::vector<Successor> successors;
  double frequency[CHOICES][UNCHANGED + 1] = {};  // of outcomes, until the position changes
  double cost[CHOICES] = {};
  int best = 0;

  double rank_choices() {
    for (int choice = best = 0; choice < CHOICES; choice++) {
      cost[choice] = 1 + frequency[choice][UNCHANGED];
      for (int i = 0; i < count(); i++) cost[choice] += frequency[choice][i] * successors[i].corrected;
      if (cost[choice] < cost[best]) best = choice;
    }
    return cost[best];
  }
  int count() const { return int(successors.size()); }
};

template <class Lanes>
class Search {
  Maps<Lanes> maps;
  Network<Lanes> network{VALUE_SHAPES, {VALUE_WEIGHTS}};
  Inputs inputs;
  Node root;
  std::vector<float> correction;  // by cell, for building and for arriving: how hopeful costs there have been
  int last_pawn = NOWHERE, late_searches = 0;
  double work = 0, budget = BUDGET;

  int outcome_of(Node& node, int pawn, int action, int way, int of_slide) const {
    const int step = maps.step[way], slid = maps.slide[pawn][way], rammed = maps.ram[pawn][way];
    Successor next{action == SLIDE ? slid : pawn, NOWHERE, NOWHERE};
    if (action == PLACE && maps.grid[pawn + step] == EMPTY) next.filled = pawn + step;
    if (action == REMOVE && maps.grid[pawn + step] == BLOCK) next.emptied = pawn + step;
    if (action == RAM && rammed == slid) return of_slide;
    if (action == RAM) next = {rammed, slid + step, rammed + step};
    if (next.pawn == maps.target) return WON;
    if (next.pawn == pawn && next.emptied == next.filled) return UNCHANGED;
    node.successors.push_back(next);
    return node.count() - 1;
  }

  Node expand(int pawn) {
    Node node;
    int outcome[4][8] = {};
    for (int way = 0; way < 8; way++)
      for (int action = 0; action < 4; action++)
        outcome[action][way] = outcome_of(node, pawn, action, way, outcome[SLIDE][way]);
    for (Successor& next : node.successors) {
      Grid& grid = maps.grid;
      grid[next.emptied] = EMPTY, grid[next.filled] = BLOCK, grid[NOWHERE] = EDGE;
      double estimate = 0, output = 0;
      VECTORIZED(estimate = Features<Lanes>{maps, next, inputs}.describe(), output = *network.run(inputs));
      grid[next.emptied] = BLOCK, grid[next.filled] = EMPTY, grid[NOWHERE] = EDGE;
      double factor = 1 + min(max(output, -8.), 8.) / 64;
      for (int i = 0; i < 6; i++) factor *= factor;  // about exp(output)
      next.cost = next.searched = next.corrected = estimate * factor;
    }
    for (int choice = 0; choice < CHOICES; choice++) {
      auto& frequency = node.frequency[choice];
      for (int face = 0; face < 2; face++)
        for (int way = 0, ways = 4 << (choice >> face & 1); way < ways; way++)
          frequency[outcome[choice / 4 * 2 + face][way]] += .5 / ways;
      const double repeats = frequency[UNCHANGED] < 1 ? 1 / (1 - frequency[UNCHANGED]) : HUGE_VAL;
      for (double& times : frequency) times = times > 0 ? times * repeats : 0;
    }
    return node;
  }

  // The successor whose examination promises most for its work: it weighs differently in the best
  // choice and in a rival, and the rival is behind by no more than errors could explain.
  int most_telling() const {
    double least = least_gain(maps.size) / double(EFFORT);
    int telling = NONE;
    for (int rival = 0; rival < CHOICES; rival++) {
      double variance = 0, heaviest = 0;
      int suspect = NONE;
      for (int i = 0; i < root.count(); i++) {
        const Successor& next = root.successors[i];
        if (next.level >= LEVELS) continue;
        const double difference = root.frequency[rival][i] - root.frequency[root.best][i];
        const double sway = difference * next.corrected / root.cost[root.best] * DOUBT_LEFT[next.level];
        variance += sway * sway;
        const double worth = sway * sway * WORTH[next.level];
        if (worth > heaviest) heaviest = worth, suspect = i;
      }
      if (suspect == NONE) continue;
      const double lead = (root.cost[rival] / root.cost[root.best] - 1) / doubt(root.cost[root.best]);
      const double close = max(0., 1 - lead * lead / (6 * variance));  // cubed: a bell curve
      const double gain = heaviest / std::sqrt(variance) * close * close * close;
      if (gain > least) least = gain, telling = suspect;
    }
    return telling;
  }

  // Gives a successor the cost of its own best choice, after examining those below it that weigh
  // enough. `weight` is its share in the cost of the root's successor.
  void examine(Successor& next, int level, int depth, double weight) {
    const bool changes_blocks = next.emptied != next.filled;
    const int sweeps = changes_blocks && level > 0 && depth == 1 ? DEEP_SWEEPS : 0;
    maps.flip(next.emptied), maps.flip(next.filled), maps.spread_traffic(next.pawn);
    std::vector<Lanes> saved;
    if (changes_blocks) saved = maps.value, maps.improve(sweeps);
    Node node = expand(next.pawn);
    work += 1 + maps.cells * (1 + 10 * sweeps) / 1e4;
    double least = node.rank_choices();
    while (level > 0 && depth < MAX_DEPTH && work < budget) {
      double most = 0;
      int heaviest = NONE;
      for (int choice = 0; choice < CHOICES; choice++) {
        const double close = 1 - (node.cost[choice] / least - 1) / (.5 * doubt(least));
        for (int i = 0; i < node.count() && close > 0; i++) {
          const double share = close * node.frequency[choice][i] * node.successors[i].cost / least;
          if (node.successors[i].level == 0 && share > most) most = share, heaviest = i;
        }
      }
      if (weight * most < LEAST_WEIGHT[level]) break;
      examine(node.successors[heaviest], level, depth + 1, weight * most);
      least = node.rank_choices();
    }
    maps.flip(next.emptied), maps.flip(next.filled);
    if (changes_blocks) maps.value.swap(saved);
    next.searched = next.corrected = next.cost + TRUST * (least - next.cost);
    next.level++;
  }

  void correct(Successor& next, int pawn) const {
    next.corrected = next.searched * (1. + correction[2 * next.pawn + (next.pawn != pawn)]);
  }

 public:
  Search(const Grid& grid, int width, int target)
      : maps(grid, width, target), correction(2 * maps.cells) {}

  int best_choice(const Grid& grid, int pawn, int queries) {
    const bool moved = pawn != last_pawn;
    int changed = NOWHERE;
    for (int cell = 0; cell < maps.cells; cell++)
      if (maps.grid[cell] != grid[cell]) maps.flip(changed = cell);
    double foreseen = 0;  // the cost that the last search gave this position
    for (const Successor& next : root.successors)
      if (!(foreseen > 0) && next.pawn == pawn &&
          (moved || changed == next.emptied || changed == next.filled))
        foreseen = next.corrected;
    maps.spread_traffic(pawn);
    const double seconds = double(std::clock()) / CLOCKS_PER_SEC;  // waiting does not count
    const bool skips_sweep = seconds >= 1.25 * CALM_SECONDS && ++late_searches % 8;
    maps.improve(last_pawn == NOWHERE ? FIRST_SWEEPS : skips_sweep ? 0 : SWEEPS);
    root = expand(last_pawn = pawn);
    for (Successor& next : root.successors) correct(next, pawn);
    double cost = root.rank_choices();
    if (EFFORT == 0 || seconds >= CALM_SECONDS) budget = 0;
    const double allowed = work + (budget - work) / (cost + 10);
    for (int telling; work < allowed && (telling = most_telling()) != NONE;) {
      Successor& next = root.successors[telling];
      examine(next, next.level, 1, 1);
      correct(next, pawn);
      cost = root.rank_choices();
    }
    // Going in circles always disappoints, so remembering disappointments makes circles dear.
    for (float& share : correction) share = std::abs(share * .99f) > 1e-6f ? share * .99f : 0;
    const double overdue = min<double>(double(queries) / maps.size, PATIENCE) / 20 - 1;
    const double surprise = foreseen > 0 ? cost / foreseen - 1 : 0;
    float& share = correction[2 * pawn + moved];
    share = float(share + (ADAPTATION * surprise + .01 * max(0., overdue)));
    return root.best;
  }
};
