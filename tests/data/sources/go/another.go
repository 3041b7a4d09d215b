package main

func nextChoice() int { return 1 }

func main() {}
