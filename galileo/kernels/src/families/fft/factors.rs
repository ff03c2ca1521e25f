//! Splitting lengths into factors.

/// The primes that have butterflies.
pub const PRIMES: [usize; 6] = [2, 3, 5, 7, 11, 13];

/// Whether `n`, which is not 0, is a product of [`PRIMES`].
pub fn is_smooth(n: usize) -> bool {
    rough_part(n) == 1
}

/// What is left of `n`, which is not 0, without its factors among [`PRIMES`].
pub fn rough_part(mut n: usize) -> usize {
    for prime in PRIMES {
        while n.is_multiple_of(prime) {
            n /= prime;
        }
    }
    n
}

/// The least product of `primes`, of which the first is 2, that is at least `target`.
pub fn next_product(target: usize, primes: &[usize]) -> usize {
    let (&last, others @ [_, ..]) = primes.split_last().expect("there is a prime") else {
        return target.next_power_of_two();
    };
    let powers = std::iter::successors(Some(1), |&power| (power < target).then(|| power * last));
    let products = powers.map(|power| power * next_product(target.div_ceil(power), others));
    products.min().expect("1 is a power")
}

/// The fewest factors of the smooth `n` that are at most `largest` or prime, and of those the most
/// even ones. The largest comes first.
pub fn balanced(n: usize, largest: usize) -> Vec<usize> {
    fn in_factors(n: usize, count: u32, largest: usize, ceiling: usize) -> Option<Vec<usize>> {
        if count == 0 {
            return (n == 1).then(Vec::new);
        }
        let is_allowed = |factor: usize| factor <= largest || PRIMES.contains(&factor);
        (2..=ceiling.min(n))
            .filter(|&first| first.saturating_pow(count) >= n)
            .filter(|&first| n.is_multiple_of(first) && is_allowed(first))
            .find_map(|first| {
                Some([vec![first], in_factors(n / first, count - 1, largest, first)?].concat())
            })
    }
    let ceiling = largest.max(PRIMES[PRIMES.len() - 1]);
    (0..usize::BITS).find_map(|count| in_factors(n, count, largest, ceiling)).expect("n is smooth")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_are_few_and_even() {
        assert_eq!(balanced(1, 16), []);
        assert_eq!(balanced(1080, 16), [12, 10, 9]);
        assert_eq!(balanced(1 << 21, 1024), [128, 128, 128]);
        assert_eq!(balanced(26, 8), [13, 2]);
    }

    #[test]
    fn the_next_product_is_the_least_one() {
        for target in 1..2000 {
            assert_eq!(Some(next_product(target, &PRIMES)), (target..).find(|&n| is_smooth(n)));
        }
    }
}
