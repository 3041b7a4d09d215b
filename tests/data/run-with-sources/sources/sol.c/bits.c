#include "bits.h"
static int state = 1;
int next_choice(void) { return (state = state * 75 % 65537) / 64 % 2 + 1; }
