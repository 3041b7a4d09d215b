// ---- Small neural networks ----

// A row of inputs, written from left to right. Zeros are left out, as about half are.
struct Inputs {
  int width = 0, count = 0;
  short place[512];
  float signal[512];

  INLINE void clear() { width = count = 0; }
  INLINE void skip(int zeros) { width += zeros; }
  INLINE void put(double number) {
    place[count] = short(width++), signal[count] = float(number);
    count += float(number) != 0;
  }
  INLINE void put(bool flag) { place[count] = short(width++), signal[count] = 1, count += flag; }
  template <int WIDTH>
  INLINE void put(const LanesOf<WIDTH>& lanes) {
    lanes.store(signal + count);
    UNROLLED for (int i = 0; i < LANES; i++) place[count + i] = short(width + i);
    count += LANES, width += LANES;
  }
};

// Reads the integers 0, -1, 1, -2, ... from a Rice code, with 13 bits to two characters.
struct Levels {
  const char* text;
  int pair = 0, left = 0;
  int digit() {
    const char c = *text++;
    return c - '!' - (c > '"') - (c > '?') - (c > '\\');
  }
  int bit() {
    if (!left) pair = 91 * digit(), pair += digit(), left = 13;
    return pair >> --left & 1;
  }
  int next() {
    int code = 0;
    while (bit()) code++;
    for (int i = 0; i < 3; i++) code = 2 * code + bit();
    return code % 2 ? -(code + 1) / 2 : code / 2;
  }
};

template <class Lanes>
class Network {
  struct Layer {
    int inputs, outputs;
    const float* weights;  // a row for each input, then one of biases
  };
  std::vector<Layer> layers;
  alignas(64) float all_weights[1 << 16];
  float sums[128];  // of the last layer, and then their negatives

  template <int TILE>  // so many Lanes stay in registers
  INLINE void add_terms(const Layer& layer, const Inputs& row) {
    for (int column = 0; column < layer.outputs; column += TILE * LANES) {
      const float* weights = layer.weights + column;
      Lanes tile[TILE];
      UNROLLED for (int i = 0; i < TILE; i++)
        tile[i] = Lanes::at(weights + layer.inputs * layer.outputs + i * LANES);
      for (int k = 0; k < row.count; k++) {
        const float* own = weights + row.place[k] * layer.outputs;
        const Lanes signal = row.signal[k];
        UNROLLED for (int i = 0; i < TILE; i++) tile[i] = tile[i] + Lanes::at(own + i * LANES) * signal;
      }
      UNROLLED for (int i = 0; i < TILE; i++) tile[i].store(sums + column + i * LANES);
    }
  }

 public:
  template <int DEPTH>
  Network(const Shape (&shapes)[DEPTH], Levels levels) : all_weights() {
    float* row = all_weights;
    for (const Shape& shape : shapes) {
      const int padded = max(shape.outputs, LANES);
      layers.push_back({shape.inputs, padded, row});
      for (int i = 0; i <= shape.inputs; i++, row += padded)
        for (int j = 0; j < shape.outputs; j++) row[j] = float(levels.next()) * shape.step;
    }
  }

  // Uses up the row. A layer with twice as many inputs as the last had outputs gets max(x, 0),
  // then max(-x, 0).
  INLINE const float* run(Inputs& row) {
    int given = 0;
    for (const Layer& layer : layers) {
      if (given) {
        int count = 0;
        for (int i = 0; i < given; i += LANES) (Lanes(0) - Lanes::at(sums + i)).store(sums + given + i);
        for (int i = 0; i < layer.inputs; i++)
          row.place[count] = short(i), row.signal[count] = sums[i], count += sums[i] > 0;
        row.count = count;
      }
      given = layer.outputs;
      if (given == 48) add_terms<6>(layer, row);
      else if (given == LANES) add_terms<1>(layer, row);
      else add_terms<4>(layer, row);
    }
    return sums;
  }
};
