//! Reads a checker's score as the judge does for which the checker was written.

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use crate::base::score::Score;
use crate::checker::{CheckerVerdict, Protocol};
use crate::problem::HomeJudge;

/// Both judges round a score down to whole points. `full` is what a right output earns.
pub(super) fn verdict_in(
    judge: HomeJudge,
    protocol: Protocol,
    verdict: CheckerVerdict,
    full: &Score,
) -> CheckerVerdict {
    let full = &full.0;
    // Lemon accepts any score that reaches the full one, even if both are 0.
    if judge == HomeJudge::Lemon && full.is_zero() {
        return CheckerVerdict::Accepted;
    }
    let points = match verdict {
        CheckerVerdict::Accepted | CheckerVerdict::Wrong => return verdict,
        // Hydro ignores the score of an output that a Kattis checker accepts.
        _ if protocol == Protocol::Kattis => return CheckerVerdict::Accepted,
        CheckerVerdict::Points(points) if protocol == Protocol::Lemon => points.floor(),
        CheckerVerdict::Fraction(ref share) if share.is_one() || full.is_zero() => return verdict,
        CheckerVerdict::Fraction(share) if judge == HomeJudge::Lemon => (share * full).floor(),
        CheckerVerdict::Fraction(share) | CheckerVerdict::Points(share) => {
            whole_product_of_doubles(&share, full)
        }
    };
    if points >= *full {
        return CheckerVerdict::Accepted;
    }
    CheckerVerdict::Fraction(points / full)
}

/// With doubles, 0.29 of 100 points is a little under 29, so those judges give 28.
fn whole_product_of_doubles(share: &BigRational, full: &BigRational) -> BigRational {
    let product = share.to_f64().unwrap_or_default() * full.to_f64().unwrap_or_default();
    BigRational::from_float(product.floor()).unwrap_or_else(|| full.clone())
}
