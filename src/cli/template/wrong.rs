// Starts from 0, which is wrong when every number is negative.
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = input.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
    println!("{}", numbers.fold(0, i64::max));
}
