package main

import "fmt"

func word(skip int) (last string) {
	for i := 0; i <= skip; i++ {
		fmt.Scan(&last)
	}
	return
}

func main() {
	var n int
	fmt.Scan(&n)
	word(n + 1)
	for word(1) != "-1" {
		fmt.Printf("COIN%d\n", nextChoice())
		action := word(0)
		fmt.Printf("DICE%d\n", nextChoice())
		if word(0); action == "RAM" {
			word(3)
		}
	}
}
