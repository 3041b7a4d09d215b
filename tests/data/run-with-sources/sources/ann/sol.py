from util import bits

for _ in range(int(input()) + 1):
    input()
while input() != "-1 -1":
    print(f"COIN{bits.next_choice()}", flush=True)
    more = 3 if input() == "RAM" else 1
    print(f"DICE{bits.next_choice()}", flush=True)
    for _ in range(more):
        input()
