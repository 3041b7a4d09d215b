"""The game itself: boards, positions, rules, dice and the simulated interactor."""
