// On a board three cells wide, a move takes a letter past no others or past two,
// so the number of pairs out of order stays even. All such boards can be reached.
use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut output = String::new();
    for board in input.split_whitespace().skip(1) {
        let letters: Vec<u8> = board.bytes().filter(|&cell| cell != b'*').collect();
        let inversions: usize = (0..5).map(|i| letters[..i].iter().filter(|&&left| left > letters[i]).count()).sum();
        output += ["1\n", "0\n"][inversions % 2];
    }
    print!("{output}");
}
