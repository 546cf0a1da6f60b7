//! Finds primes, and numbers with many divisors.

/// As bases of the Miller-Rabin test, these decide every number below 2^64.
const SMALL_PRIMES: [i128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// The largest prime that is at most `most`, or 2. `most` is below 2^63.
pub(super) fn prime_upto(most: i128) -> i128 {
    (2..=most)
        .rev()
        .find(|&number| is_prime(number))
        .unwrap_or(2)
}

fn is_prime(number: i128) -> bool {
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&prime| number % prime == 0) {
        return number == factor;
    }
    SMALL_PRIMES
        .iter()
        .all(|&base| is_probable_prime(number, base))
}

fn is_probable_prime(number: i128, base: i128) -> bool {
    let twos = (number - 1).trailing_zeros();
    let mut power = power_modulo(base, (number - 1) >> twos, number);
    if power == 1 {
        return true;
    }
    for _ in 0..twos {
        if power == number - 1 {
            return true;
        }
        power = power * power % number;
    }
    false
}

fn power_modulo(mut base: i128, mut exponent: i128, modulus: i128) -> i128 {
    let mut power = 1;
    while exponent > 0 {
        if exponent % 2 == 1 {
            power = power * base % modulus;
        }
        base = base * base % modulus;
        exponent /= 2;
    }
    power
}

/// The smallest of the numbers up to `most` that have the most divisors.
pub(super) fn most_divisors_upto(most: i128) -> i128 {
    let primes = [&SMALL_PRIMES[..], &[41, 43, 47]].concat();
    best_product(most, &primes, u32::MAX).1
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
    fn primes_agree_with_trial_division_and_known_values() {
        for number in 2..3000 {
            let has_no_factor = (2..number).all(|factor| number % factor != 0);
            assert_eq!(is_prime(number), has_no_factor, "{number}");
        }
        assert_eq!(prime_upto(1_000_000_000), 999_999_937);
        assert_eq!(prime_upto(i64::MAX.into()), (1 << 63) - 25);
        assert!(!is_prime(149_491 * 747_451 * 34_233_211));
    }

    #[test]
    fn the_most_divisors_are_those_of_highly_composite_numbers() {
        assert_eq!(most_divisors_upto(100), 60);
        assert_eq!(most_divisors_upto(1_000_000), 720_720);
        assert_eq!(most_divisors_upto(1_000_000_000), 735_134_400);
    }
}
