"""The game itself: boards, rules, luck, the interactor and its wire protocol."""
