//! Finds primes, and numbers with many divisors.

use crate::input::expr::primes::last_prime;

/// With the next prime, their product would not fit in 64 bits.
const SMALL_PRIMES: [i128; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];

/// The largest prime that is at most `most`, or 2.
pub(super) fn prime_upto(most: i128) -> i128 {
    last_prime(2, most).unwrap_or(2)
}

/// The smallest of the numbers up to `most` that have the most divisors.
pub(super) fn most_divisors_upto(most: i128) -> i128 {
    best_product(most, &SMALL_PRIMES, u32::MAX).1
}

/// The most divisors of a product of `primes` up to `most`, and that product. The exponents never
/// rise, and start at no more than `highest`.
fn best_product(most: i128, primes: &[i128], highest: u32) -> (u32, i128) {
    let mut best = (1, 1);
    let Some((&prime, later)) = primes.split_first() else {
        return best;
    };
    let mut power = prime;
    let mut exponent = 1;
    while power <= most && exponent <= highest {
        let (divisors, rest) = best_product(most / power, later, exponent);
        let divisors = divisors * (exponent + 1);
        if divisors > best.0 || (divisors == best.0 && rest * power < best.1) {
            best = (divisors, rest * power);
        }
        power *= prime;
        exponent += 1;
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_divisors_are_those_of_highly_composite_numbers() {
        assert_eq!(most_divisors_upto(100), 60);
        assert_eq!(most_divisors_upto(1_000_000), 720_720);
        assert_eq!(most_divisors_upto(1_000_000_000), 735_134_400);
    }
}
