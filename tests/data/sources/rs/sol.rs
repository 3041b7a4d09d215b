mod bits;

fn main() {
    let lines = std::io::stdin().lines().map(|line| line.unwrap());
    let mut words = lines.flat_map(|line| line.split(' ').map(String::from).collect::<Vec<_>>());
    let n: usize = words.next().unwrap().parse().unwrap();
    words.nth(n + 1);
    let mut state = 1;
    while words.nth(1).unwrap() != "-1" {
        println!("COIN{}", bits::next_choice(&mut state));
        let action = words.next().unwrap();
        println!("DICE{}", bits::next_choice(&mut state));
        words.nth(if action == "RAM" { 4 } else { 0 });
    }
}
