// The judge of "Game with coins". It holds the secret seed: do not give it to contestants.
//
//   interactor INPUT ANSWER FEEDBACK_DIR                 Kattis, DOMjudge: exit 42 or 43
//   interactor INPUT OUTPUT [ANSWER [REPORT [-appes]]]   testlib: exit 0, 1 or 2
//
// A third argument that is a folder picks the first form. Its own failures exit with 3 in both.
// The player is on standard input and output, and the contest system keeps the time.
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

const std::string SEED = "@SEED@";
const int QUERY_LIMIT = @QUERY_LIMIT@;
const bool IS_SCORED = @IS_SCORED@;  // if so, ANSWER holds the jury's queries and the group's points

@TESTLIB_CALL@

// ---- The dice: those of `maze judge --seed SEED`.

using Word = std::uint64_t;

// BLAKE2b (RFC 7693) with a digest of 8 bytes, read as a little-endian number.
Word blake2b(const std::string& text) {
    const Word IV[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                        0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                        0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
    // The order in which each round takes the block's words, a hexadecimal digit for each.
    const Word ORDERS[10] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194,
                             0x7931dcbe265a40f8, 0x905724afe1bc683d, 0x2c6a0b834d75fe19,
                             0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5,
                             0xa2847615fb9e3cd0};
    const std::size_t BLOCK = 128;
    auto rotated = [](Word word, int bits) { return word >> bits | word << (64 - bits); };

    Word state[8];
    for (int i = 0; i < 8; i++) state[i] = IV[i];
    state[0] ^= 0x01010008;
    for (std::size_t first = 0;; first += BLOCK) {
        bool is_last = first + BLOCK >= text.size();
        std::size_t end = is_last ? text.size() : first + BLOCK;
        Word block[16] = {}, work[16];
        for (std::size_t i = 0; first + i < end; i++)
            block[i / 8] |= Word(std::uint8_t(text[first + i])) << i % 8 * 8;
        for (int i = 0; i < 8; i++) work[i] = state[i], work[i + 8] = IV[i];
        work[12] ^= end;
        if (is_last) work[14] = ~work[14];
        for (int round = 0; round < 12; round++) {
            for (int taken = 0; taken < 16; taken++) {
                // Two steps for each column of the 4 by 4 words, then two for each diagonal.
                int column = taken / 2 % 4, slant = taken / 8;
                Word &a = work[column], &b = work[4 + (column + slant) % 4];
                Word &c = work[8 + (column + 2 * slant) % 4];
                Word &d = work[12 + (column + 3 * slant) % 4];
                a += b + block[ORDERS[round % 10] >> (60 - 4 * taken) & 15];
                d = rotated(d ^ a, taken % 2 ? 16 : 32);
                c += d;
                b = rotated(b ^ c, taken % 2 ? 63 : 24);
            }
        }
        for (int i = 0; i < 8; i++) state[i] ^= work[i] ^ work[i + 8];
        if (is_last) return state[0];
    }
}

// The word at this position of the key's SplitMix64 stream.
Word draw(Word key, Word position) {
    Word bits = key + (position + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// The key of a game's dice. It is hashed, so one game tells nothing of the seed or of another game.
Word dice_key_of(const std::string& board_text) {
    Word hash = blake2b(board_text);
    std::string digest;
    for (int byte = 0; byte < 8; byte++, hash >>= 8)
        for (int shift : {4, 0}) digest += "0123456789abcdef"[hash >> shift & 15];
    return draw(blake2b("luck/" + SEED + "/" + digest), 0);
}

// ---- The rules.

const int MAX_SIZE = 400;

struct Cell {
    int row, column;
    bool operator==(Cell other) const { return row == other.row && column == other.column; }
    Cell operator+(Cell step) const { return {row + step.row, column + step.column}; }
    Cell operator-(Cell step) const { return {row - step.row, column - step.column}; }
    std::string line() const { return std::to_string(row) + " " + std::to_string(column) + "\n"; }
};

enum Action { SLIDE, RAM, PLACE, REMOVE };
const char* const ACTIONS[] = {"SLIDE", "RAM", "PLACE", "REMOVE"};
const char* const DIRECTIONS[] = {"N", "S", "W", "E", "NW", "NE", "SW", "SE"};
const Cell STEPS[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};

struct Board {
    int size = 0;
    std::vector<std::string> rows;
    Cell target{}, pawn{};

    // False if the file holds no board.
    bool read(std::FILE* file) {
        size = read_number(file);
        for (int row = 0; row < size; row++) {
            rows.push_back(read_word(file, MAX_SIZE));
            if (int(rows[row].size()) != size) return false;
            if (rows[row].find_first_not_of(".#") != std::string::npos) return false;
        }
        target = {read_number(file), read_number(file)};
        pawn = {read_number(file), read_number(file)};
        return holds(target, '.') && holds(pawn, '.');
    }

    // 0 for anything but a number up to MAX_SIZE.
    static int read_number(std::FILE* file) {
        int number = 0;
        for (char digit : read_word(file, MAX_SIZE)) {
            number = 10 * number + digit - '0';
            if (digit < '0' || digit > '9' || number > MAX_SIZE) return 0;
        }
        return number;
    }

    std::string text_up_to_start() const {
        std::string text = std::to_string(size) + "\n";
        for (const std::string& row : rows) text += row + "\n";
        return text + target.line();
    }

    bool is_won() const { return pawn == target; }
    bool contains(Cell cell) const {
        return cell.row >= 1 && cell.row <= size && cell.column >= 1 && cell.column <= size;
    }
    bool holds(Cell cell, char symbol) const {
        return contains(cell) && rows[cell.row - 1][cell.column - 1] == symbol;
    }
    void put(Cell cell, char symbol) {
        if (contains(cell)) rows[cell.row - 1][cell.column - 1] = symbol;
    }
    Cell last_free(Cell cell, Cell step) const {
        while (holds(cell + step, '.')) cell = cell + step;
        return cell;
    }

    // Plays one query, and returns the lines that only a RAM has.
    std::string apply(Action action, Cell step) {
        if (action == PLACE || action == REMOVE) {
            put(pawn + step, action == PLACE ? '#' : '.');
            return "";
        }
        pawn = last_free(pawn, step);
        if (action == SLIDE) return "";
        Cell hit = pawn + step, pushed = hit;
        if (holds(hit, '#')) {
            pushed = last_free(hit, step);
            put(hit, '.');
            put(pushed, '#');
            pawn = pushed - step;
        }
        return hit.line() + pushed.line();
    }
};

// ---- The protocol.

const std::size_t LONGEST_WORD = 40;

struct Result {
    Verdict verdict;
    int queries;
    std::string message;
};

// A failed write is ignored: the verdict comes from what the player wrote, not from who was quicker.
void tell(const std::string& lines) {
    std::fputs(lines.c_str(), stdout);
    std::fflush(stdout);
}

std::string ask(const std::string& lines) {
    tell(lines);
    return read_word(stdin, LONGEST_WORD);
}

Result wrong_word(int queries, const std::string& stem, const std::string& word) {
    std::string shown;
    for (char letter : word.substr(0, LONGEST_WORD))
        shown += letter > ' ' && letter <= '~' ? letter : '?';
    std::string fault = word.empty() ? "its output ended" : "got '" + shown + "'";
    return {WRONG_FORMAT, queries,
            "query " + std::to_string(queries + 1) + ": expected " + stem + "1 or " + stem +
                "2, but " + fault + (word.size() > LONGEST_WORD ? "..." : "")};
}

Result play(Board board) {
    std::string unsent = board.text_up_to_start();
    Word dice_key = dice_key_of(unsent + board.pawn.line());
    int queries = 0;
    for (; !board.is_won(); queries++) {
        if (queries == QUERY_LIMIT)
            return {WRONG_ANSWER, queries, "not won within " + queries_text(queries)};
        Word bits = draw(dice_key, Word(queries));

        std::string coin = ask(unsent + board.pawn.line());
        if (coin != "COIN1" && coin != "COIN2") return wrong_word(queries, "COIN", coin);
        Action action = Action((coin == "COIN2" ? PLACE : SLIDE) + int(bits & 1));

        std::string die = ask(ACTIONS[action] + std::string("\n"));
        if (die != "DICE1" && die != "DICE2") return wrong_word(queries, "DICE", die);
        int direction = int(bits >> 1 & (die == "DICE2" ? 7 : 3));

        unsent = DIRECTIONS[direction] + ("\n" + board.apply(action, STEPS[direction]));
    }
    tell(unsent + "-1 -1\n");
    return {ACCEPTED, queries, "solved in " + queries_text(queries)};
}

// ---- The two conventions.

// A missing folder counts too if it ends in a slash, or ANSWER would be taken for OUTPUT.
bool is_folder(const std::string& path) {
    struct stat status;
    if (stat(path.c_str(), &status) == 0) return (status.st_mode & S_IFMT) == S_IFDIR;
    return !path.empty() && path.back() == '/';
}

int own_failure(const std::string& message) {
    std::fprintf(stderr, "FAIL %s\n", message.c_str());
    return JUDGE_FAILURE;
}

int judge_for_kattis(const Board& board, const Call& call) {
    const std::string &answer = call.files[1], &feedback_folder = call.files[2];
    double reference = 0, points = 0;
    if (IS_SCORED) {
        std::FILE* file = std::fopen(answer.c_str(), "r");
        bool has_both = file && std::fscanf(file, "%lf %lf", &reference, &points) == 2;
        if (file) std::fclose(file);
        if (!has_both || !(reference >= 1 && points >= 0))
            return own_failure("cannot read the jury's queries and the points from " + answer);
    }
    Result result = play(board);
    std::string path = feedback_folder + "/judgemessage.txt";
    if (!Call::write_line(path, result.message)) return own_failure("cannot write " + path);
    if (result.verdict != ACCEPTED) return 43;
    if (IS_SCORED) {
        double share = std::min(1.0, reference / result.queries);
        path = feedback_folder + "/score.txt";
        if (!Call::write_line(path, std::to_string(points * share)))
            return own_failure("cannot write " + path);
    }
    // These systems expect a winner to end first, and one that still writes must not hit a closed pipe.
    std::fclose(stdout);
    while (std::getchar() != EOF) continue;
    return 42;
}

int judge_for_testlib(const Board& board, const Call& call) {
    Result result = play(board);
    int score = result.verdict == ACCEPTED ? result.queries : -1;
    if (!Call::write_line(call.files[1], std::to_string(score)))
        return call.announce(JUDGE_FAILURE, "cannot write " + call.files[1]);
    return call.announce(result.verdict, result.message);
}

int main(int count, char** words) {
#ifdef SIGPIPE
    std::signal(SIGPIPE, SIG_IGN);
#endif
    Call call(count, words);
    bool is_kattis = call.files.size() >= 3 && is_folder(call.files[2]);
    if (!is_kattis && (call.files.size() < 2 || call.files.size() > 4))
        return own_failure("expected INPUT ANSWER FEEDBACK_DIR or INPUT OUTPUT [ANSWER [REPORT]]");

    Board board;
    std::FILE* input = std::fopen(call.files[0].c_str(), "r");
    bool has_board = input && board.read(input);
    if (input) std::fclose(input);
    if (!has_board) {
        std::string fault = "cannot read a board from " + call.files[0];
        return is_kattis ? own_failure(fault) : call.announce(JUDGE_FAILURE, fault);
    }
    return is_kattis ? judge_for_kattis(board, call) : judge_for_testlib(board, call);
}
