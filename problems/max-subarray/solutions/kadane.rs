// The best sum that ends at a number either extends the one before it or starts anew.
use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input.split_ascii_whitespace().map(|word| word.parse::<i64>().unwrap());
    let mut output = String::new();
    for _ in 0..numbers.next().unwrap() {
        let n = numbers.next().unwrap() as usize;
        let (mut ending_here, mut best) = (0, i64::MIN);
        for value in numbers.by_ref().take(n) {
            ending_here = value.max(ending_here + value);
            best = best.max(ending_here);
        }
        output += &format!("{best}\n");
    }
    print!("{output}");
}
