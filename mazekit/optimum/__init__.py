"""The least expected number of queries on small boards, by value iteration over every position."""
