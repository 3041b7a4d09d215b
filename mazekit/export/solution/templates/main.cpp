// "Game with coins", played by a learned value function and a selective expectimax search.
// It builds as C++14 or later. Once it has used a third of TIME_LIMIT, it leaves out step 3.
//
// For each new position, it
//  1. improves eight maps of the queries left from every cell, as if the blocks stayed put;
//  2. lists the positions that one query can lead to, and values each by a small network;
//  3. looks deeper at those that may change the choice;
//  4. takes the coin and the dice with the least expected cost.
// Floats are never fused or reordered, so a game is the same on every CPU.
// -DNO_AVX2 keeps to vectors of four floats, and -DPORTABLE to standard C++.
#if defined(__GNUC__) && !defined(PORTABLE)
#define VECTORS
#endif
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(VECTORS)
#pragma GCC optimize("O2", "inline", "fp-contract=off")  // whatever the command line says
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

#ifdef VECTORS
#define ALWAYS __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")  // or g++ keeps vectors in memory
#if !defined(NO_AVX2) && (defined(__x86_64__) || defined(__i386__))
#define TRY_AVX2
#endif
#if defined(__i386__) && !defined(__clang__)
#pragma GCC target("sse2", "fpmath=sse")  // x87 arithmetic is slow, and rounds otherwise
#endif
constexpr int USUAL_WIDTH = 4;
#else
#define ALWAYS
#define UNROLLED
constexpr int USUAL_WIDTH = 1;
#endif
#define INLINE ALWAYS inline

#include "learned.hpp"
#include "lanes.hpp"
#include "network.hpp"
#include "maps.hpp"
#include "features.hpp"
#include "search.hpp"

// Late in a game, one query in 8 is random. Random queries can win from any position.
int escape(std::uint64_t seed, int queries, int size) {
  if (queries < PATIENCE * size) return NONE;
  std::uint64_t bits = seed + (queries + 1ULL) * 0x9E3779B97F4A7C15;  // SplitMix64
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  bits ^= bits >> 31;
  return bits / 8 % 8 == 0 ? int(bits % 8) : NONE;
}

// NOWHERE for a cell off the board, as in the win's "-1 -1", and at the end of the input.
int read_cell(int size) {
  int row = 0, column = 0;
  std::cin >> row >> column;
  if (std::min(row, column) < 1 || std::max(row, column) > size) return NOWHERE;
  return row * (size + 2) + column;
}

template <class Lanes>
int play() {
  int size = 0;
  if (!(std::cin >> size) || size < 2) return 0;
  const int width = size + 2;
  Grid grid(width * width, EDGE), searched_grid;
  for (int row = 1; row <= size; row++)
    for (int column = 1; column <= size; column++) {
      char symbol = '.';
      std::cin >> symbol;
      grid[row * width + column] = symbol == '#' ? BLOCK : EMPTY;
    }
  const int target = read_cell(size);
  if (target == NOWHERE) return 0;
  const char* given_seed = std::getenv("MAZE_SEED");
  const std::uint64_t seed = given_seed ? std::strtoull(given_seed, nullptr, 10) : SEED;
  static Search<Lanes> search(grid, width, target);
  for (int queries = 0, best = 0, searched_pawn = NOWHERE;; queries++) {
    const int pawn = read_cell(size);
    if (pawn == NOWHERE || pawn == target) return 0;
    int choice = escape(seed, queries, size);
    if (choice == NONE) {
      // About half of all queries change nothing, and so need no new search.
      if (pawn != searched_pawn || grid != searched_grid)
        best = search.best_choice(searched_grid = grid, searched_pawn = pawn, queries);
      choice = best;
    }
    std::string action, direction;
    std::cout << "COIN" << 1 + choice / 4 << std::endl;
    if (!(std::cin >> action)) return 0;
    const int face = action == "RAM" || action == "REMOVE";
    std::cout << "DICE" << 1 + (choice >> face & 1) << std::endl;
    if (!(std::cin >> direction)) return 0;
    const auto has = [&](char letter) { return int(direction.find(letter) != direction.npos); };
    const int beside = pawn + (has('S') - has('N')) * width + has('E') - has('W');
    if (action == "RAM") {
      const int hit = read_cell(size), pushed = read_cell(size);
      if (hit != NOWHERE && pushed != NOWHERE) grid[hit] = EMPTY, grid[pushed] = BLOCK;
    } else if (action != "SLIDE" && grid[beside] != EDGE) {
      grid[beside] = action == "PLACE" ? BLOCK : EMPTY;
    }
  }
}

int main() {
#ifdef TRY_AVX2
  if (__builtin_cpu_supports("avx2")) return play<LanesOf<8>>();
#endif
  return play<LanesOf<USUAL_WIDTH>>();
}
