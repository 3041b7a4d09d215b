#include <stdio.h>
#include <string.h>
#include "bits.h"

int main(void) {
    char word[64];
    int n, row, column;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n + 2; i++) if (scanf("%s", word) != 1) return 1;
    while (scanf("%d %d", &row, &column) == 2 && row != -1) {
        printf("COIN%d\n", next_choice());
        fflush(stdout);
        if (scanf("%s", word) != 1) return 1;
        int more = strcmp(word, "RAM") ? 1 : 5;
        printf("DICE%d\n", next_choice());
        fflush(stdout);
        while (more--) if (scanf("%s", word) != 1) return 1;
    }
}
