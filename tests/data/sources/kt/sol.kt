fun main(arguments: Array<String>) {
    val words = java.util.Scanner(System.`in`)
    repeat(words.nextInt() + 2) { words.next() }
    while (words.nextInt() + words.nextInt() > 0) {
        println("COIN${nextChoice()}")
        val more = if (words.next() == "RAM") 5 else 1
        println("DICE${nextChoice()}")
        repeat(more) { words.next() }
    }
}
