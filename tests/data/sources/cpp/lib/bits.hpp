#include "../start.hpp"
inline int next_choice() {
    static int state = START;
    return (state = state * 75 % 65537) / 64 % 2 + 1;
}
