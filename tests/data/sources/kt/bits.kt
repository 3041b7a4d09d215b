var state = 1

fun nextChoice(): Int {
    state = state * 75 % 65537
    return state / 64 % 2 + 1
}
