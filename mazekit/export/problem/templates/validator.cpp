// Checks one test on standard input, down to its whitespace: exit 42 if it is valid, else 43.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

const int MIN_SIZE = @MIN_SIZE@, MAX_SIZE = @MAX_SIZE@;

void require(bool condition, const std::string& rule) {
    if (condition) return;
    std::fprintf(stderr, "%s\n", rule.c_str());
    std::exit(43);
}

// A number without a leading zero, and the one character that must follow it.
int read_number(const std::string& name, int low, int high, char end) {
    std::string rule = name + " must be a plain number from " + std::to_string(low) + " to " +
                       std::to_string(high) + ", followed by one " +
                       (end == ' ' ? "space" : "newline");
    int number = 0;
    for (int digit = std::getchar(); digit != end; digit = std::getchar()) {
        require(digit >= (number ? '0' : '1') && digit <= '9', rule);
        number = 10 * number + digit - '0';
        require(number <= high, rule);
    }
    require(number >= low, rule);
    return number;
}

std::pair<int, int> read_empty_cell(const std::string& name, const std::vector<std::string>& rows) {
    int row = read_number(name + "'s row", 1, int(rows.size()), ' ');
    int column = read_number(name + "'s column", 1, int(rows.size()), '\n');
    require(rows[row - 1][column - 1] == '.', name + " must be empty");
    return {row, column};
}

int main() {
    int size = read_number("the size", MIN_SIZE, MAX_SIZE, '\n');
    std::vector<std::string> rows(size);
    for (int row = 0; row < size; row++) {
        std::string rule = "row " + std::to_string(row + 1) + " must be " + std::to_string(size) +
                           " of '.' and '#', followed by one newline";
        for (int column = 0; column < size; column++) {
            int symbol = std::getchar();
            require(symbol == '.' || symbol == '#', rule);
            rows[row] += char(symbol);
        }
        require(std::getchar() == '\n', rule);
    }
    auto target = read_empty_cell("the target", rows);
    require(read_empty_cell("the start", rows) != target, "the start must not be the target");
    require(std::getchar() == EOF, "nothing may follow the start");
    return 42;
}
