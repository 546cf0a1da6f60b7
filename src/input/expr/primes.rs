//! Prime numbers below 2^64, and the greatest common divisor.

/// No number below 2^64 passes the Miller-Rabin test for all of these bases unless it is prime.
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// These bases are enough below 2^32.
const BASES_FOR_32_BITS: [u64; 3] = [2, 7, 61];

/// It is false for a number that does not fit in 64 bits.
pub(crate) fn is_prime(number: i128) -> bool {
    let Ok(number @ 2..) = u64::try_from(number) else {
        return false;
    };
    if let Some(&divisor) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return number == divisor;
    }
    if number < 41 * 41 {
        return true;
    }
    let bases: &[u64] = if number >> 32 == 0 {
        &BASES_FOR_32_BITS
    } else {
        &BASES
    };
    bases.iter().all(|&base| is_probable_prime(number, base))
}

/// The smallest prime in `lo..=hi`.
pub(crate) fn first_prime(lo: i128, hi: i128) -> Option<i128> {
    (lo.max(2)..=hi.min(u64::MAX.into())).find(|&number| is_prime(number))
}

/// The largest prime in `lo..=hi`.
pub(crate) fn last_prime(lo: i128, hi: i128) -> Option<i128> {
    (lo.max(2)..=hi.min(u64::MAX.into())).rfind(|&number| is_prime(number))
}

/// One round of the Miller-Rabin test, for an odd `number` above `base`.
fn is_probable_prime(number: u64, base: u64) -> bool {
    let twos = (number - 1).trailing_zeros();
    let mut power = power_modulo(base, (number - 1) >> twos, number);
    if power == 1 {
        return true;
    }
    for _ in 0..twos {
        if power == number - 1 {
            return true;
        }
        power = product_modulo(power, power, number);
    }
    false
}

fn power_modulo(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut power = 1;
    while exponent > 0 {
        if exponent % 2 == 1 {
            power = product_modulo(power, base, modulus);
        }
        base = product_modulo(base, base, modulus);
        exponent /= 2;
    }
    power
}

fn product_modulo(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

/// It is never negative, and it is 0 only for two zeros.
pub(crate) fn gcd(mut a: i128, mut b: i128) -> Option<i128> {
    while b != 0 {
        let rest = a.checked_rem(b)?;
        a = b;
        b = rest;
    }
    a.checked_abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_agree_with_trial_division() {
        for start in [-5, (1 << 32) - 150] {
            let count = if start < 0 { 20_000 } else { 300 };
            for number in start..start + count {
                let mut divisors = (2i128..).take_while(|divisor| divisor * divisor <= number);
                let expected = number >= 2 && divisors.all(|divisor| number % divisor != 0);
                assert_eq!(is_prime(number), expected, "{number}");
            }
        }
    }

    #[test]
    fn strong_pseudoprimes_are_not_prime() {
        for factors in [
            [151, 751, 28_351],
            [48_781, 97_561, 1],
            [149_491, 747_451, 34_233_211],
        ] {
            assert!(!is_prime(factors.iter().product()));
        }
        assert!(is_prime((1 << 61) - 1));
        assert_eq!(last_prime(0, i128::MAX), Some((1 << 64) - 59));
        assert_eq!(first_prime(10i128.pow(9), i128::MAX), Some(1_000_000_007));
    }
}
