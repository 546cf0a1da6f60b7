fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = input.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
    println!("{}", numbers.max().unwrap());
}
