let state = 1;
exports.nextChoice = () => (((state = (state * 75) % 65537) >> 6) % 2) + 1;
