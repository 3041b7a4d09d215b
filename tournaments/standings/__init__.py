"""`maze export standings`: a public page, and a private one for each entrant."""
