state = 1


def next_choice():
    global state
    state = state * 75 % 65537
    return state // 64 % 2 + 1
