constexpr int START = 1;
