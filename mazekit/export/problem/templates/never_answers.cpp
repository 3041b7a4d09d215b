// Time limit exceeded: it thinks for ever about its first coin.
int main() {
    for (volatile unsigned steps = 0;;) steps = steps + 1;
}
