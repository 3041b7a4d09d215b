class Bits {
    static int state = 1;

    static int nextChoice() {
        return (state = state * 75 % 65537) / 64 % 2 + 1;
    }
}
