pub fn next_choice(state: &mut i32) -> i32 {
    *state = *state * 75 % 65537;
    *state / 64 % 2 + 1
}
