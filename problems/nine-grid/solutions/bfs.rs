// Breadth-first search over the 181,440 boards that the start can reach.
use std::convert::TryInto;
use std::io;

type Board = [u8; 9];

/// The board's place among all 9! in sorted order.
fn rank(board: &Board) -> usize {
    (0..9).fold(0, |rank, i| rank * (9 - i) + board[i..].iter().filter(|&&later| later < board[i]).count())
}

fn fewest_moves(start: Board, goal: Board) -> i32 {
    let mut seen = vec![false; 362_880];
    seen[rank(&start)] = true;
    let (mut layer, mut moves) = (vec![start], 0);
    while !layer.is_empty() {
        if layer.contains(&goal) {
            return moves;
        }
        let mut next = Vec::new();
        for board in layer {
            let blank = board.iter().position(|&cell| cell == b'.').unwrap();
            for cell in (0..9usize).filter(|cell| (cell / 3).abs_diff(blank / 3) + (cell % 3).abs_diff(blank % 3) == 1)
            {
                let mut moved = board;
                moved.swap(blank, cell);
                if !std::mem::replace(&mut seen[rank(&moved)], true) {
                    next.push(moved);
                }
            }
        }
        (layer, moves) = (next, moves + 1);
    }
    -1
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let boards: Vec<Board> = input.split_whitespace().map(|word| word.as_bytes().try_into().unwrap()).collect();
    println!("{}", fewest_moves(boards[0], boards[1]));
}
