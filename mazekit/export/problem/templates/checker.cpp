// The checker for testlib systems, such as Polygon:
//
//   checker INPUT OUTPUT ANSWER [REPORT [-appes]]
//
// The interactor has judged the game, and OUTPUT holds its queries, or -1 for a loss. The default
// checker would compare that with the jury's count, and so reject most wins.
#include <cstdio>
#include <string>
#include <vector>

const int QUERY_LIMIT = @QUERY_LIMIT@;

@TESTLIB_CALL@

int main(int count, char** words) {
    const std::size_t MOST_DIGITS = 9;
    Call call(count, words);
    if (call.files.size() < 3 || call.files.size() > 4)
        return call.announce(JUDGE_FAILURE, "expected INPUT OUTPUT ANSWER [REPORT [-appes]]");
    std::FILE* output = std::fopen(call.files[1].c_str(), "r");
    if (!output) return call.announce(JUDGE_FAILURE, "cannot read " + call.files[1]);
    std::string queries = read_word(output, MOST_DIGITS), rest = read_word(output, MOST_DIGITS);
    std::fclose(output);

    if (queries == "-1") return call.announce(WRONG_ANSWER, "the game was lost");
    bool is_number = !queries.empty() && queries.size() <= MOST_DIGITS &&
                     queries.find_first_not_of("0123456789") == std::string::npos;
    if (!is_number || !rest.empty())
        return call.announce(WRONG_FORMAT, "expected the number of queries, and nothing else");
    if (std::stoi(queries) > QUERY_LIMIT)
        return call.announce(WRONG_ANSWER, queries + " queries are more than the limit");
    return call.announce(ACCEPTED, "solved in " + queries_text(std::stoi(queries)));
}
