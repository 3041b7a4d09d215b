// Wrong answer: it names a coin that does not exist.
#include <cstdio>

int main() {
    std::puts("COIN3");
    std::fflush(stdout);
    while (std::getchar() != EOF) continue;
}
