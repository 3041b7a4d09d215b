package main

var state = 1

func nextChoice() int {
	state = state * 75 % 65537
	return state/64%2 + 1
}
