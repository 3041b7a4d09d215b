// A solution that plans, with parameters to tune.
//
//   maze play --strategy 'planner.cpp --slope 4'
//
// A cell's value is the number of queries that the pawn still needs from there. It starts as a
// guess, from the distance to the target. Value iteration then lowers it wherever moving is better,
// as if no block ever changed. Each query takes the coin and the die with the best mean outcome.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <vector>

std::map<std::string, double> options = {
    {"--base", 30},     // the guess beside the target
    {"--slope", 2},     // and what each cell of distance adds to it
    {"--wear", 1},      // and each query spent on that cell, which drives the pawn on
    {"--reward", 1},    // for a block on the target's side of the pawn, where it makes new stops
    {"--horizon", 40},  // how many of the nearest stops are planned over
};
const int SWEEPS = 8, ONE_RANDOM_IN = 200;

enum Action { SLIDE, RAM, PLACE, REMOVE };
const std::vector<std::string> ACTIONS = {"SLIDE", "RAM", "PLACE", "REMOVE"};
const std::vector<std::string> DIRECTIONS = {"N", "S", "W", "E", "NW", "NE", "SW", "SE"};

// A cell is row * width + column, on a board with a border of '+'.
std::string grid;
int width, target, pawn;
std::vector<int> steps, visits;
std::vector<double> planned;  // a cell's value, or -1 beyond the horizon
double base, slope, wear, reward;

double distance(int cell) {
    int rows = cell / width - target / width, columns = cell % width - target % width;
    return std::sqrt(rows * rows + columns * columns);
}

double guess(int cell) { return cell == target ? 0 : base + slope * distance(cell) + wear * visits[cell]; }
double value(int cell) { return planned[cell] < 0 ? guess(cell) : planned[cell]; }

int stop(int cell, int action, int step) {
    while (grid[cell + step] == '.') cell += step;
    if (action == RAM && grid[cell + step] == '#')
        while (grid[cell + 2 * step] == '.') cell += step;
    return cell;
}

// The mean of `outcome(step)` with each die. DICE1 has the first four directions, DICE2 all eight.
struct Dice {
    double first = 0, second = 0;
    template <class Outcome> explicit Dice(Outcome outcome) {
        for (int direction = 0; direction < 8; direction++) {
            second += outcome(steps[direction]) / 8;
            if (direction == 3) first = 2 * second;
        }
    }
    double best() const { return std::min(first, second); }
};

Dice moving(int cell, int action) {
    return Dice([&](int step) { return value(stop(cell, action, step)); });
}

double improved(int cell) {
    return std::min(guess(cell), 1 + (moving(cell, SLIDE).best() + moving(cell, RAM).best()) / 2);
}

Dice building(int action) {
    return Dice([&](int step) {
        char &neighbour = grid[pawn + step], before = neighbour;
        if (before != '+') neighbour = action == PLACE ? '#' : '.';
        bool helps = neighbour != before && action == PLACE && distance(pawn + step) < distance(pawn);
        double after = improved(pawn) - reward * helps;
        neighbour = before;
        return after;
    });
}

void plan() {
    static std::vector<int> stops;
    for (int cell : stops) planned[cell] = -1;
    stops = {pawn};
    planned[pawn] = guess(pawn);
    size_t horizon = options["--horizon"];
    for (size_t at = 0; at < stops.size() && stops.size() < horizon; at++)
        for (int step : steps)
            for (int action : {SLIDE, RAM}) {
                int next = stop(stops[at], action, step);
                if (planned[next] < 0) planned[next] = guess(next), stops.push_back(next);
            }
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (auto cell = stops.rbegin(); cell != stops.rend(); ++cell) planned[*cell] = improved(*cell);
}

int read_cell() {
    int row, column;
    if (!(std::cin >> row >> column) || row == -1) std::exit(0);  // the game is over
    return row * width + column;
}

int ask(const char* choice, const std::vector<std::string>& answers) {
    std::cout << choice << std::endl;  // endl flushes; without that, both sides wait for ever
    std::string answer;
    if (!(std::cin >> answer)) std::exit(0);
    return std::find(answers.begin(), answers.end(), answer) - answers.begin();
}

void follow(int action, int step) {
    if (action >= PLACE && grid[pawn + step] != '+') grid[pawn + step] = action == PLACE ? '#' : '.';
    if (action == RAM) {
        int hit = read_cell(), pushed = read_cell();
        if (grid[hit] == '#') grid[hit] = '.', grid[pushed] = '#';
    }
    pawn = read_cell();
    visits[pawn]++;
}

void read_board() {
    int size;
    std::cin >> size;
    width = size + 2;
    grid = std::string(width, '+');
    for (std::string row; size-- && std::cin >> row;) grid += '+' + row + '+';
    grid += std::string(width, '+');
    target = read_cell(), pawn = read_cell();
    steps = {-width, width, -1, 1, -width - 1, -width + 1, width - 1, width + 1};
    visits.assign(grid.size(), 0);
    planned.assign(grid.size(), -1);
}

int main(int count, char** arguments) {
    for (int at = 1; at + 1 < count; at += 2) options.at(arguments[at]) = std::stod(arguments[at + 1]);
    base = options["--base"], slope = options["--slope"];
    wear = options["--wear"], reward = options["--reward"];
    const char* seed = std::getenv("MAZE_SEED");
    std::mt19937_64 random(seed ? std::strtoull(seed, nullptr, 10) : 0);
    read_board();
    while (true) {
        plan();
        Dice dice[] = {moving(pawn, SLIDE), moving(pawn, RAM), building(PLACE), building(REMOVE)};
        bool moves = dice[SLIDE].best() + dice[RAM].best() <= dice[PLACE].best() + dice[REMOVE].best();
        bool strays = random() % ONE_RANDOM_IN == 0;  // so that it cannot be stuck for good
        int action = ask(moves != strays ? "COIN1" : "COIN2", ACTIONS);
        bool straight = !strays && dice[action].first < dice[action].second;
        follow(action, steps[ask(straight ? "DICE1" : "DICE2", DIRECTIONS)]);
    }
}
