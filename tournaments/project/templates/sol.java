// A starter for "Game with coins". It keeps the board up to date, moves when a slide could win, and
// otherwise plays at random. Improve the two choices in `main`.
import java.io.*;
import java.util.*;

public class Main {
    static class Cell {
        final int row, column;

        Cell(int row, int column) { this.row = row; this.column = column; }

        Cell beside(String direction) {
            return new Cell(row + has(direction, 'S') - has(direction, 'N'),
                            column + has(direction, 'E') - has(direction, 'W'));
        }

        boolean is(Cell other) { return row == other.row && column == other.column; }
    }

    static final String[] DIRECTIONS = {"N", "S", "W", "E", "NW", "NE", "SW", "SE"};
    static final BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    static StringTokenizer words = new StringTokenizer("");

    static int size;
    static char[][] rows;
    static Cell target, pawn;

    static int has(String direction, char letter) { return direction.indexOf(letter) < 0 ? 0 : 1; }

    static String readWord() throws IOException {
        while (!words.hasMoreTokens()) {
            String line = input.readLine();
            if (line == null) System.exit(0);  // the judge has ended the game
            words = new StringTokenizer(line);
        }
        return words.nextToken();
    }

    static Cell readCell() throws IOException {
        return new Cell(Integer.parseInt(readWord()), Integer.parseInt(readWord()));
    }

    static String ask(String choice) throws IOException {
        System.out.println(choice);
        System.out.flush();  // without it, both sides may wait for ever
        return readWord();
    }

    static boolean onBoard(Cell c) { return c.row >= 1 && c.row <= size && c.column >= 1 && c.column <= size; }
    static boolean isFree(Cell c) { return onBoard(c) && rows[c.row - 1][c.column - 1] == '.'; }
    static void put(Cell c, char mark) { if (onBoard(c)) rows[c.row - 1][c.column - 1] = mark; }

    // The first direction in which a slide stops on the target, or -1.
    static int winningSlide() {
        for (int direction = 0; direction < 8; direction++) {
            Cell cell = pawn;
            while (isFree(cell.beside(DIRECTIONS[direction]))) cell = cell.beside(DIRECTIONS[direction]);
            if (cell.is(target)) return direction;
        }
        return -1;
    }

    static void follow(String action, String direction) throws IOException {
        if (action.equals("PLACE")) put(pawn.beside(direction), '#');
        if (action.equals("REMOVE")) put(pawn.beside(direction), '.');
        if (action.equals("RAM")) {
            put(readCell(), '.');  // the block that was hit
            put(readCell(), '#');  // where it ended
        }
        pawn = readCell();
    }

    public static void main(String[] arguments) throws IOException {
        Random random = new Random(Long.parseUnsignedLong(System.getenv().getOrDefault("MAZE_SEED", "0")));
        size = Integer.parseInt(readWord());
        rows = new char[size][];
        for (int row = 0; row < size; row++) rows[row] = readWord().toCharArray();
        target = readCell();
        pawn = readCell();
        while (pawn.row != -1) {
            int winning = winningSlide();
            String action = ask(winning >= 0 || random.nextBoolean() ? "COIN1" : "COIN2");
            String direction = ask(winning >= 0 && winning < 4 ? "DICE1" : "DICE2");
            follow(action, direction);
        }
    }
}
