// Wrong answer: it only places and removes blocks, so it runs out of queries.
#include <cstdio>

int main() {
    // It sends its choices ahead, so that even a high query limit is reached within the time.
    const int QUERIES_AHEAD = 100, LINES_PER_QUERY = 3;
    for (;;) {
        for (int query = 0; query < QUERIES_AHEAD; query++) std::fputs("COIN2\nDICE1\n", stdout);
        std::fflush(stdout);
        for (int lines = 0; lines < QUERIES_AHEAD * LINES_PER_QUERY;) {
            int letter = std::getchar();
            if (letter == EOF) return 0;
            lines += letter == '\n';
        }
    }
}
