// ---- Eight floats that count as one number ----

using std::max;
using std::min;
constexpr int LANES = 8;

// They are held in vectors of WIDTH floats where the compiler has such, and else one by one.
template <int WIDTH>
struct LanesOf {
#ifdef VECTORS
  typedef float Part __attribute__((vector_size(4 * WIDTH), aligned(4)));
#else
  typedef float Part;
#endif
  static constexpr int PARTS = LANES / WIDTH;
  Part part[PARTS];

  LanesOf() = default;
  INLINE LanesOf(float number) { UNROLLED for (int i = 0; i < PARTS; i++) part[i] = number - Part{}; }
  INLINE static LanesOf at(const float* source) {
    LanesOf made;
    UNROLLED for (int i = 0; i < PARTS; i++) made.part[i] = ((const Part*)source)[i];
    return made;
  }
  INLINE void store(float* place) const {
    UNROLLED for (int i = 0; i < PARTS; i++) ((Part*)place)[i] = part[i];
  }

#define LANE_BY_LANE(name, result) \
  INLINE friend LanesOf name(const LanesOf& left, const LanesOf& right) { \
    LanesOf made; \
    UNROLLED for (int i = 0; i < PARTS; i++) { \
      const Part a = left.part[i], b = right.part[i]; \
      made.part[i] = result; \
    } \
    return made; \
  }
  LANE_BY_LANE(operator+, a + b)
  LANE_BY_LANE(operator-, a - b)
  LANE_BY_LANE(operator*, a * b)
  LANE_BY_LANE(operator/, a / b)
  LANE_BY_LANE(lesser, a < b ? a : b)
  LANE_BY_LANE(greater, a > b ? a : b)
};

// Runs a lambda, with all that it inlines, on the instructions that suit those lanes.
template <int WIDTH, class Work>
void run_on(LanesOf<WIDTH>*, Work work) { work(); }
#ifdef TRY_AVX2
template <class Work>
__attribute__((target("avx2"))) void run_on(LanesOf<8>*, Work work) { work(); }
#endif
#define VECTORIZED(...) run_on((Lanes*)nullptr, [&]() ALWAYS { __VA_ARGS__; })
