// ---- Eight floats that count as one number, and small neural networks ----

using std::max;
using std::min;
using Floats = std::vector<float>;

constexpr int LANES = 8;
struct Lanes {
  float lane[LANES];
  Lanes(float number = 0) { std::fill_n(lane, LANES, number); }
  static Lanes at(const float* source) {
    Lanes made;
    std::copy_n(source, LANES, made.lane);
    return made;
  }
};

#define LANE_BY_LANE(name, result)                  \
  inline Lanes name(Lanes left, const Lanes& right) { \
    UNROLLED for (int i = 0; i < LANES; i++) {      \
      const float a = left.lane[i], b = right.lane[i]; \
      left.lane[i] = result;                        \
    }                                               \
    return left;                                    \
  }
LANE_BY_LANE(operator+, a + b)
LANE_BY_LANE(operator-, a - b)
LANE_BY_LANE(operator*, a * b)
LANE_BY_LANE(operator/, a / b)
LANE_BY_LANE(lesser, a < b ? a : b)
LANE_BY_LANE(greater, a > b ? a : b)

// A row of inputs, written from left to right.
struct Inputs : Floats {
  void put(double number) { push_back(float(number)); }
  void put(const Lanes& lanes) { insert(end(), lanes.lane, lanes.lane + LANES); }
  void skip(int zeros) { resize(size() + zeros); }
};

// Reads the integers 0, -1, 1, -2, ... from a Rice code, with six bits to a character.
struct Levels {
  const char* text;
  int at = 0;
  int bit() {
    const char c = text[at / 6];
    return (c < '@' ? 62 + c - '0' : c - '@' - (c > '\\')) >> (5 - at++ % 6) & 1;
  }
  int next() {
    int code = 0;
    while (bit()) code++;
    for (int i = 0; i < 3; i++) code = 2 * code + bit();
    return code % 2 ? -(code + 1) / 2 : code / 2;
  }
};

class Network {
  struct Layer {
    int inputs, outputs;
    Floats weights;  // a row for each input, then one of biases
  };
  std::vector<Layer> layers;
  Floats signals, sums;
  std::vector<int> live;

 public:
  template <int DEPTH>
  Network(const Shape (&shapes)[DEPTH], Levels levels) {
    for (const Shape& shape : shapes) {
      Floats weights((shape.inputs + 1) * shape.outputs);
      for (float& weight : weights) weight = float(levels.next()) * shape.step;
      layers.push_back({shape.inputs, shape.outputs, weights});
    }
  }

  // A layer with twice as many inputs as the last had outputs gets max(x, 0), then max(-x, 0).
  const Floats& run(const Floats& inputs) {
    signals = inputs;
    for (const Layer& layer : layers) {
      const int width = layer.outputs, given = int(sums.size());
      if (&layer != &layers[0]) {
        signals.resize(layer.inputs);
        for (int i = 0; i < layer.inputs; i++)
          signals[i] = max(0.f, i < given ? sums[i] : -sums[i - given]);
      }
      live.resize(layer.inputs);
      int count = 0;  // about half of the inputs are zero
      for (int i = 0; i < layer.inputs; i++) live[count] = i, count += signals[i] != 0;
      sums.assign(layer.weights.end() - width, layer.weights.end());
      if (width % 16) add_terms<1>(layer, count);
      else add_terms<16>(layer, count);
    }
    return sums;
  }

 private:
  template <int TILE>  // so many sums stay in registers
  void add_terms(const Layer& layer, int count) {
    for (int column = 0; column < layer.outputs; column += TILE) {
      float tile[TILE];
      std::copy_n(&sums[column], TILE, tile);
      for (int k = 0; k < count; k++) {
        const float signal = signals[live[k]];
        const float* weights = &layer.weights[live[k] * layer.outputs + column];
        UNROLLED for (int i = 0; i < TILE; i++) tile[i] += weights[i] * signal;
      }
      std::copy_n(tile, TILE, &sums[column]);
    }
  }
};
