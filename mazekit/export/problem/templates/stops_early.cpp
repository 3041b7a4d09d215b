// Wrong answer: it ends before the game is won.
#include <cstdio>

int main() { return std::getchar() == EOF; }
