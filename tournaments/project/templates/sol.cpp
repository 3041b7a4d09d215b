// A starter for "Game with coins". It keeps the board up to date, moves when a slide could win, and
// otherwise plays at random. Improve the two choices in `main`.
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <vector>

struct Cell {
    int row, column;
    bool operator==(Cell other) const { return row == other.row && column == other.column; }
    Cell operator+(Cell step) const { return {row + step.row, column + step.column}; }
};

const std::vector<std::string> DIRECTIONS = {"N", "S", "W", "E", "NW", "NE", "SW", "SE"};

Cell step_of(const std::string& direction) {
    auto has = [&](char letter) { return int(direction.find(letter) != std::string::npos); };
    return {has('S') - has('N'), has('E') - has('W')};
}

Cell read_cell() {
    Cell cell;
    if (!(std::cin >> cell.row >> cell.column)) std::exit(0);  // the judge has ended the game
    return cell;
}

std::string ask(const char* choice) {
    std::cout << choice << std::endl;  // endl flushes; without that, both sides wait for ever
    std::string answer;
    std::cin >> answer;
    return answer;
}

struct Game {
    int size;
    std::vector<std::string> rows;
    Cell target, pawn;

    Game() {
        std::cin >> size;
        rows.resize(size);
        for (auto& row : rows) std::cin >> row;
        target = read_cell();
        pawn = read_cell();
    }

    bool on_board(Cell c) const { return c.row >= 1 && c.row <= size && c.column >= 1 && c.column <= size; }
    char& at(Cell c) { return rows[c.row - 1][c.column - 1]; }

    // The first direction in which a slide stops on the target, or -1.
    int winning_slide() {
        for (int direction = 0; direction < 8; direction++) {
            Cell cell = pawn, step = step_of(DIRECTIONS[direction]);
            while (on_board(cell + step) && at(cell + step) == '.') cell = cell + step;
            if (cell == target) return direction;
        }
        return -1;
    }

    void follow(const std::string& action, const std::string& direction) {
        Cell neighbour = pawn + step_of(direction);
        if (action == "PLACE" && on_board(neighbour)) at(neighbour) = '#';
        if (action == "REMOVE" && on_board(neighbour)) at(neighbour) = '.';
        if (action == "RAM") {
            Cell hit = read_cell(), pushed = read_cell();
            if (on_board(hit)) at(hit) = '.', at(pushed) = '#';
        }
        pawn = read_cell();
    }
};

int main() {
    const char* seed = std::getenv("MAZE_SEED");
    std::mt19937_64 random(seed ? std::strtoull(seed, nullptr, 10) : 0);
    Game game;
    while (game.pawn.row != -1) {
        int winning = game.winning_slide();
        std::string action = ask(winning >= 0 || random() % 2 ? "COIN1" : "COIN2");
        std::string direction = ask(winning >= 0 && winning < 4 ? "DICE1" : "DICE2");
        game.follow(action, direction);
    }
}
