// ---- What the value network sees of a position that is one query away ----

struct Successor {
  int pawn, emptied, filled;  // the cells that lose and gain a block may be NOWHERE
  double cost = 0, searched = 0, corrected = 0;  // by the network; after look-ahead; after memory
  int level = 0;                                 // how many times it has been examined
};

// The maps' values are still those of the position before; their grid already shows the query.
template <class Lanes>
struct Features {
  const Maps<Lanes>& maps;
  const Successor& next;
  Inputs& row;
  const Grid& grid = maps.grid;
  const Frame frame = maps.orient(next.pawn);
  const Lanes here = maps.value[next.pawn], unit = here * .25f + 2;

  // Fills the row. Returns the maps' mean estimate, which the network scales.
  INLINE double describe() {
    row.clear();
    const double estimate = pawn_rays();
    for (int cell : {next.emptied, next.filled}) change(cell);
    target_rays();
    for (int cell : {next.pawn, maps.target}) window(cell);
    for (int cell : {next.pawn, maps.target})
      for (int margin : maps.margins(cell, frame)) {
        row.put(6. / (6 + margin));
        for (int i = 0; i < 3; i++) row.put(margin == i);
      }
    for (int rows = 0; rows < 6; rows++)
      for (int i = 0; i <= rows; i++) row.put(rows == frame.rows && i == frame.columns);
    maps.put_geometry(frame, row);
    crowd();
    return estimate;
  }

  // How much worse `there` is, between -1 and 1.
  INLINE void contrast(const Lanes& there) {
    row.put((there - here) / (greater(there - here, here - there) + unit));
  }

  INLINE int empty_run(int cell, int step) const {
    int length = 0;
    while (grid[cell + (length + 1) * step] == EMPTY) length++;
    return length;
  }

  INLINE double pawn_rays() {
    Lanes slides = 0, rams = 0, straight = 0, best = here;
    for (int way = 0, exits = 0; way < 8; way++) {
      const int step = frame.step(way), beside = next.pawn + step;
      if (grid[beside] == EDGE) {
        row.skip(3 * LANES + 4);
      } else {
        const int length = empty_run(beside, step), stop = beside + length * step;
        const int pushed = grid[stop + step] == BLOCK ? empty_run(stop + step, step) : 0;
        const int ram_end = grid[beside] == EMPTY ? stop + pushed * step : stop - step;
        const Lanes &opened = maps.value[stop], &rammed = maps.value[ram_end];
        if (grid[beside] == EMPTY) slides = slides + (opened - here), exits++;
        rams = rams + (rammed - here), exits += ram_end != next.pawn;
        best = lesser(best, lesser(opened, rammed));
        contrast(opened), contrast(rammed), contrast(maps.value[beside]);
        row.put(nearness(length)), row.put(grid[stop + step] == BLOCK), row.put(pushed > 0);
        row.put(stop == maps.target || ram_end == maps.target);
      }
      // Queries that go nowhere are solved in closed form; the .25 keeps a shut-in pawn finite.
      if (way == 3) straight = (slides + rams + 8) / (float(exits) + .25f);
      if (way == 7) straight = lesser(straight, (slides + rams + 16) / (float(exits) + .25f));
    }
    const Lanes moving = here + straight, fresh = lesser(moving, here + unit);
    row.put(here / (here + 30)), row.put(here / (here + 400));
    contrast(moving), contrast(maps.prices[next.pawn][GUESS]), contrast(best);
    float total = 0, lanes[LANES];
    fresh.store(lanes);
    for (float lane : lanes) total += lane;
    return double(total) / LANES;
  }

  // The stops that a block in this cell makes, weighted by the traffic that meets it.
  INLINE void change(int cell) {
    if (cell == NOWHERE) return row.skip(3 * LANES + 2);
    Lanes effect = 0, promise = 0, best = here;
    float all_traffic = 0;
    for (int way = 0; way < 8; way++) {
      const int step = maps.step[way], stop = cell - step;
      if (grid[stop] != EMPTY) continue;
      float traffic = 0;
      for (int from = stop - step; grid[from] == EMPTY; from -= step) traffic += maps.flow[from].traffic;
      traffic *= way < 4 ? 4.f : 2.f;
      effect = effect + (maps.value[stop] - maps.value[maps.slide[cell][way]]) * traffic;
      promise = promise + lesser(maps.value[stop] - here, 0) * traffic;
      all_traffic += traffic;
      if (grid[stop - step] == EMPTY) best = lesser(best, maps.value[stop]);
    }
    contrast(here + effect), contrast(here + promise), contrast(best);
    row.put(1.), row.put(all_traffic / (all_traffic + 1.));
  }

  // For each side of the target: the room, what ends it, and whether RAM from there can win.
  void target_rays() {
    for (int way = 0, target = maps.target; way < 8; way++) {
      const int step = frame.step(way), length = empty_run(target, step);
      const bool hits_block = grid[target + (length + 1) * step] == BLOCK;
      const bool backed = grid[target - step] == EMPTY && grid[target - 2 * step] != EMPTY;
      row.put(nearness(length)), row.put(hits_block);
      row.put(backed && (hits_block || grid[target] == BLOCK));
    }
  }

  void window(int cell) {
    const auto rooms = maps.margins(cell, frame);
    const int up = rooms[0], down = rooms[1], left = rooms[2], right = rooms[3];
    const int middle = row.width + 24;
    for (int y = -min(up, 3); y <= min(down, 3); y++)
      for (int x = -min(left, 3); x <= min(right, 3); x++) {
        row.width = middle + 7 * y + x;
        row.put(grid[cell + y * frame.down + x * frame.across] == BLOCK);
      }
    row.width = middle + 25;
  }

  // The density of blocks on the whole board, and in each ring around the target.
  void crowd() {
    int blocks[RINGS], total = 0;
    std::copy_n(maps.ring_blocks, RINGS, blocks);
    blocks[maps.ring[next.filled]] += next.filled != NOWHERE;
    blocks[maps.ring[next.emptied]] -= next.emptied != NOWHERE;
    for (int count : blocks) total += count;
    row.put(std::sqrt(total) / maps.size);
    for (int i = 0; i < RINGS; i++)
      row.put(std::sqrt(float(blocks[i]) / float(maps.ring_cells[i] + 1)));
  }
};
