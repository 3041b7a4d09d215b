#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int count, char **given) {
    char word[64], fault = count > 2 ? given[2][0] : 0;
    unsigned long long seed = strtoull(getenv("MAZE_SEED"), 0, 10);
    int n, row, column, stall = fault == 'l' && seed % 8 == 0 ? 9000 : 0;
    if (fault == 'h') pause();
    if (fault == 'c' && seed % 8 == 0) abort();
    srand(fault == 'u' ? getpid() : seed);
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n + 2; i++) if (scanf("%s", word) != 1) return 1;
    while (scanf("%d %d", &row, &column) == 2 && row != -1) {
        puts(stall-- <= 0 && rand() % 100 < atoi(given[1]) ? "COIN1" : "COIN2");
        fflush(stdout);
        if (scanf("%s", word) != 1) return 1;
        int more = strcmp(word, "RAM") ? 1 : 5;
        puts("DICE2");
        fflush(stdout);
        while (more--) if (scanf("%s", word) != 1) return 1;
    }
}
