// A starter for "Game with coins". It keeps the board up to date, moves when a slide could win, and
// otherwise plays at random. Improve the two choices in `main`.
use std::collections::VecDeque;

type Cell = (i32, i32);

const DIRECTIONS: [&str; 8] = ["N", "S", "W", "E", "NW", "NE", "SW", "SE"];

fn beside((row, column): Cell, direction: &str) -> Cell {
    let has = |letter| direction.contains(letter) as i32;
    (row + has('S') - has('N'), column + has('E') - has('W'))
}

#[derive(Default)]
struct Game {
    words: VecDeque<String>,
    size: i32,
    rows: Vec<Vec<u8>>,
    target: Cell,
    pawn: Cell,
}

impl Game {
    fn read() -> Game {
        let mut game = Game::default();
        game.size = game.read_word().parse().unwrap();
        game.rows = (0..game.size).map(|_| game.read_word().into_bytes()).collect();
        game.target = game.read_cell();
        game.pawn = game.read_cell();
        game
    }

    fn read_word(&mut self) -> String {
        while self.words.is_empty() {
            let mut line = String::new();
            if std::io::stdin().read_line(&mut line).unwrap() == 0 {
                std::process::exit(0); // the judge has ended the game
            }
            self.words.extend(line.split_whitespace().map(String::from));
        }
        self.words.pop_front().unwrap()
    }

    fn read_cell(&mut self) -> Cell {
        (self.read_word().parse().unwrap(), self.read_word().parse().unwrap())
    }

    fn ask(&mut self, choice: &str) -> String {
        println!("{choice}"); // it flushes at the end of the line
        self.read_word()
    }

    fn on_board(&self, (row, column): Cell) -> bool {
        row.min(column) >= 1 && row.max(column) <= self.size
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.on_board(cell) && self.rows[cell.0 as usize - 1][cell.1 as usize - 1] == b'.'
    }

    fn put(&mut self, cell: Cell, mark: u8) {
        if self.on_board(cell) {
            self.rows[cell.0 as usize - 1][cell.1 as usize - 1] = mark;
        }
    }

    /// The first direction in which a slide stops on the target.
    fn winning_slide(&self) -> Option<usize> {
        DIRECTIONS.iter().position(|direction| {
            let mut cell = self.pawn;
            while self.is_free(beside(cell, direction)) {
                cell = beside(cell, direction);
            }
            cell == self.target
        })
    }

    fn follow(&mut self, action: &str, direction: &str) {
        match action {
            "PLACE" => self.put(beside(self.pawn, direction), b'#'),
            "REMOVE" => self.put(beside(self.pawn, direction), b'.'),
            "RAM" => {
                let (hit, pushed) = (self.read_cell(), self.read_cell());
                self.put(hit, b'.');
                self.put(pushed, b'#');
            }
            _ => {}
        }
        self.pawn = self.read_cell();
    }
}

fn main() {
    let mut random: u64 = std::env::var("MAZE_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut game = Game::read();
    while game.pawn.0 != -1 {
        random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let winning = game.winning_slide();
        let action = game.ask(if winning.is_some() || random >> 63 == 1 { "COIN1" } else { "COIN2" });
        let direction = game.ask(if matches!(winning, Some(0..=3)) { "DICE1" } else { "DICE2" });
        game.follow(&action, &direction);
    }
}
