// ---- Value maps: each cell's queries left if the blocks stayed put, under eight sets of prices ----

enum { EMPTY, BLOCK, EDGE };
enum { SLIDE, RAM, PLACE, REMOVE };
enum { GUESS, BUILD, FORGET, STEER, AIM, DIG, WRECK, CREEP, PRICES };
constexpr int ROW_STEP[] = {-1, 1, 0, 0, -1, -1, 1, 1}, COLUMN_STEP[] = {0, 0, -1, 1, -1, 1, -1, 1};
constexpr int NOWHERE = 0, NONE = -1, RINGS = 12;
using Grid = std::vector<std::uint8_t>;  // row by row, with a border of EDGE cells

inline float nearness(int cells) { return 2.f / float(2 + cells); }

// A view in which the target lies `rows` down and fewer `columns` across.
struct Frame {
  int down, across, rows, columns;
  int step(int way) const { return ROW_STEP[way] * down + COLUMN_STEP[way] * across; }
};

template <class Lanes>
struct Maps {
  Grid grid;
  const int width, size, cells, target;
  double density = 0;  // at the start
  int step[8], ring_cells[RINGS] = {}, ring_blocks[RINGS] = {};
  std::vector<std::array<int, 8>> slide, ram;  // where moves end, as if the cell were empty
  std::vector<std::array<Lanes, PRICES>> prices;
  std::vector<Lanes> value;
  std::vector<int> ring, outward, busy;  // outward: by distance to the target
  struct Flow { float traffic, waiting; };
  std::vector<Flow> flow;
  std::unordered_map<int, std::array<Lanes, PRICES>> known_prices;  // by cell and neighbours
  Network<Lanes> pricing{PRICE_SHAPES, {PRICE_WEIGHTS}};
  Inputs inputs;
  Lanes as_lanes[3] = {EMPTY, BLOCK, EDGE};  // g++ is slow to spread a number over lanes

  Maps(const Grid& first, int side, int goal)
      : grid(first), width(side), size(side - 2), cells(side * side), target(goal), slide(cells),
        ram(cells), prices(cells), value(cells, 1e9f), ring(cells), flow(cells) {
    for (int way = 0; way < 8; way++) step[way] = Frame{width, 1, 0, 0}.step(way);
    for (int cell = 0; cell < cells; cell++) {
      if (grid[cell] == EDGE) continue;
      for (double radius : {1.5, 2.5, 3.5, 4.5, 5.5, 7.5, 9.5, 12.5, 15.5, 20.5, 28.5})
        ring[cell] += distance(cell) > radius;
      ring_cells[ring[cell]]++, ring_blocks[ring[cell]] += grid[cell], density += grid[cell];
      if (cell != target) outward.push_back(cell);
      for (int way = 0; way < 8; way++) {
        const int ahead = cell + step[way];
        if (grid[ahead] == EDGE) slide[ahead][way] = cell, trace(ahead, way);
      }
    }
    density /= size * size;
    std::stable_sort(outward.begin(), outward.end(),
                     [&](int a, int b) { return distance(a) < distance(b); });
    for (int cell : outward) set_prices(cell), value[cell] = prices[cell][GUESS];
    value[target] = 0;
  }

  double distance(int cell) const {
    const int rows = cell / width - target / width, columns = cell % width - target % width;
    return std::sqrt(rows * rows + columns * columns);
  }

  // Ties go by the target's place on the board, so that mirrored positions look the same.
  Frame orient(int cell) const {
    const int rows = target / width - cell / width, columns = target % width - cell % width;
    const int row_lean = target / width * 2 - width + 1, column_lean = target % width * 2 - width + 1;
    const int south = (rows ? rows : row_lean) > 0 ? 1 : -1;
    const int east = (columns ? columns : column_lean) > 0 ? 1 : -1;
    const int down = std::abs(rows), across = std::abs(columns);
    if (across > down || (across == down && column_lean * east > row_lean * south))
      return {east, south * width, across, down};
    return {south * width, east, down, across};
  }

  // The cells between this one and the border: up, down, left and right.
  std::array<int, 4> margins(int cell, Frame frame) const {
    int up = cell / width - 1, left = cell % width - 1;
    if (std::abs(frame.down) == 1) std::swap(up, left);
    if (frame.down < 0) up = size - 1 - up;
    if (frame.across < 0) left = size - 1 - left;
    return {up, size - 1 - up, left, size - 1 - left};
  }

  void put_geometry(Frame frame, Inputs& row) const {
    row.put(min(frame.rows, 56) / 16.), row.put(double(frame.columns) / frame.rows);
    for (int gap : {frame.rows, 4 * frame.columns, 4 * (frame.rows - frame.columns)})
      row.put(nearness(gap));
    row.put(min(size, 56) / 32.), row.put(5. / min(size, 56));
  }

  void set_prices(int cell) {
    int key = cell;
    for (int i = 0; i < 9; i++) key = 2 * key + (grid[cell + (i / 3 - 1) * width + i % 3 - 1] == BLOCK);
    const auto known = known_prices.find(key);
    if (known != known_prices.end()) prices[cell] = known->second;
    else VECTORIZED(this->predict_prices(cell)), known_prices[key] = prices[cell];
  }

  // A network scales the usual prices, by where the cell lies and by its neighbours.
  INLINE void predict_prices(int cell) {
    const Frame frame = orient(cell);
    const auto own = margins(cell, frame), goal = margins(target, frame);
    inputs.clear();
    put_geometry(frame, inputs);
    inputs.put(std::sqrt(density)), inputs.put(0.02 / (0.02 + density));
    for (int side = 0; side < 4; side++)
      inputs.put(6. / (6 + own[side])), inputs.put(!own[side]), inputs.put(6. / (6 + goal[side]));
    for (int side : {0, 2}) inputs.put(nearness(2 * min(goal[side], goal[side + 1])));
    for (int i = 0; i < 9; i++)
      inputs.put(grid[cell + (i / 3 - 1) * frame.down + (i % 3 - 1) * frame.across] == BLOCK);
    const float* outputs = pricing.run(inputs);
    const double far = distance(cell);
    float guess[LANES];
    for (int i = 0; i < LANES; i++)
      guess[i] = float(GUESSES[0][i] + GUESSES[1][i] * far + GUESSES[2][i] * min(far, 2.5));
    for (int price = 0; price < PRICES; price++) {
      Lanes scale = lesser(greater(Lanes::at(&outputs[price * LANES]), -8), 8) / 16 + 1;
      for (int i = 0; i < 4; i++) scale = scale * scale;  // about exp(output)
      scale = scale * Lanes::at(price == GUESS ? guess : USUAL[price]);
      prices[cell][price] = scale / (scale * Lanes::at(SOFTNESS[price]) + 1);
    }
  }

  // Works out the moves in one direction from all cells behind `ahead`.
  void trace(int ahead, int way) {
    for (int cell = ahead - step[way]; grid[cell] != EDGE; ahead = cell, cell -= step[way]) {
      const int pushed = grid[ahead] == BLOCK ? slide[ahead][way] : ahead;
      slide[cell][way] = grid[ahead] == EMPTY ? slide[ahead][way] : cell;
      ram[cell][way] = grid[ahead] == EMPTY ? ram[ahead][way] : pushed - step[way];
    }
  }

  // Puts a block in an empty cell, or takes one away. The values are left as they are.
  void flip(int cell) {
    if (cell == NOWHERE) return;
    grid[cell] ^= BLOCK;
    ring_blocks[ring[cell]] += grid[cell] == BLOCK ? 1 : -1;
    for (int way = 0; way < 8; way++) trace(cell, way);
    for (int i = 0; i < 9; i++) {
      const int near = cell + (i / 3 - 1) * width + i % 3 - 1;
      if (grid[near] != EDGE && near != target) set_prices(near);
    }
  }

  // Traffic is how often a random mover comes to a cell; busy cells get extra sweeps.
  void spread_traffic(int pawn) {
    Flow* const at = flow.data();
    std::memset(at, 0, sizeof(Flow) * flow.size());
    const int most = min(192, cells);
    int queue[192 + 16] = {pawn}, queued = 1;
    at[pawn].waiting = 1;
    for (int done = 0; done < min(queued, most); done++) {
      const int cell = queue[done];
      const float share = at[cell].waiting * float(0.85 / 24);
      at[cell].waiting = 0;
      queued = min(queued, most);
      UNROLLED for (int way = 0; way < 8; way++) {
        const float amount = way < 4 ? share + share : share;
        const auto arrive = [&](int end) ALWAYS {
          const float before = at[end].waiting, after = before + amount;
          at[end] = {at[end].traffic + amount, after};
          queue[queued] = end, queued += (before < 0.003f) & (after >= 0.003f);  // no branch to miss
        };
        arrive(slide[cell][way]), arrive(ram[cell][way]);
      }
    }
    busy.clear();
    for (int i = 0; i < min(queued, most); i++)
      if (at[queue[i]].waiting >= 0) busy.push_back(queue[i]), at[queue[i]].waiting = -1;
  }

  struct Survey {  // of the four straight or the four diagonal directions
    Lanes slides, rams, best, nearest;
  };

  INLINE Survey survey(int cell, int first) const {
    Survey seen{0, 0, 1e30f, 1e30f};
    Lanes losses = 0;  // RAM pushes away the block that made a stop
    UNROLLED for (int way = first; way < first + 4; way++) {
      const int ahead = cell + step[way];
      const Lanes &slid = value[slide[cell][way]], &rammed = value[ram[cell][way]];
      const Lanes opened = value[slide[ahead][way]] + prices[cell][DIG] * as_lanes[grid[ahead]];
      seen.slides = seen.slides + slid, seen.rams = seen.rams + rammed;
      losses = losses + greater(rammed - slid, 0);
      seen.best = lesser(seen.best, lesser(rammed, opened));
      seen.nearest = lesser(seen.nearest, value[ahead]);
    }
    seen.rams = seen.rams + losses * prices[cell][WRECK];
    return seen;
  }

  // Value iteration. A cell is worth a query more than the mean of where moves end. Steering, by
  // digging and blocking, draws that towards the best stop; staying to build draws it towards a
  // guess, or towards the best neighbour, to which the pawn may creep.
  void improve(int sweeps) { VECTORIZED(this->sweep_all(sweeps)); }
  INLINE void sweep_all(int sweeps) {
    for (int sweep = 0; sweep < sweeps + BUSY_SWEEPS; sweep++)
      for (int cell : sweep < sweeps ? outward : busy) {
        if (cell == target) continue;
        const auto& price = prices[cell];
        const Survey straight = survey(cell, 0), diagonal = survey(cell, 4);
        const Lanes slides = lesser(straight.slides, (straight.slides + diagonal.slides) * .5f);
        const Lanes rams = lesser(straight.rams, (straight.rams + diagonal.rams) * .5f);
        const Lanes best = lesser(straight.best, diagonal.best + price[DIG] * .5f);
        const Lanes nearest = lesser(straight.nearest, diagonal.nearest);
        Lanes move = (slides + rams) * .125f + 1;
        move = move + lesser(price[STEER] + (best - move) * price[AIM], 0);
        const Lanes gap = price[GUESS] + (nearest - price[GUESS]) * price[CREEP] - move;
        value[cell] = move + lesser(gap * price[BUILD], gap * price[FORGET]);
      }
  }
};
