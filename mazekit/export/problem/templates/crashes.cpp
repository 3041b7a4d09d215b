// Run-time error: it fails as soon as the game begins.
#include <cstdio>
#include <cstdlib>

int main() {
    if (std::getchar() != EOF) std::abort();
}
