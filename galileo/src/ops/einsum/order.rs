//! Chooses the order in which einsum multiplies its operands. Pure: no device is involved.

use super::subscripts::Labels;

/// Up to this many operands, every order is tried.
const MOST_SEARCHED: usize = 6;

/// What writing an element of a product, and reading it again, costs in multiply-adds.
const ELEMENT_COST: f64 = 16.0;

/// The labels of a result, and the size of each label.
pub(super) struct Goal<'a> {
    pub output: Labels,
    pub sizes: &'a [usize],
}

impl Goal<'_> {
    /// The labels that are still needed after the product of `pair`.
    pub fn needed_after(&self, terms: &[Labels], pair: [usize; 2]) -> Labels {
        let others = (0..terms.len()).filter(|i| !pair.contains(i));
        others.fold(self.output, |needed, i| needed | terms[i])
    }

    fn volume(&self, mut labels: Labels) -> f64 {
        let mut volume = 1.0;
        while labels != 0 {
            volume *= self.sizes[labels.trailing_zeros() as usize] as f64;
            labels &= labels - 1;
        }
        volume
    }

    /// The labels of the product of `pair`, and its cost.
    fn product(&self, terms: &[Labels], pair: [usize; 2]) -> (Labels, f64) {
        let all = terms[pair[0]] | terms[pair[1]];
        let kept = all & self.needed_after(terms, pair);
        (kept, self.volume(all) + ELEMENT_COST * self.volume(kept))
    }

    /// The two of `terms` to multiply first, in rising order.
    pub fn next_pair(&self, terms: &[Labels]) -> [usize; 2] {
        if terms.len() <= MOST_SEARCHED {
            return self.cheapest(terms, f64::INFINITY).map_or([0, 1], |(pair, _)| pair);
        }
        // Among those that share a label, the pair whose product frees the most memory.
        let rank = |pair @ [i, j]: [usize; 2]| {
            let (kept, cost) = self.product(terms, pair);
            let growth = self.volume(kept) - self.volume(terms[i]) - self.volume(terms[j]);
            (terms[i] & terms[j] == 0, growth, cost)
        };
        let ranked = pairs(terms.len()).map(|pair| (rank(pair), pair));
        ranked.reduce(|best, next| if next.0 < best.0 { next } else { best }).expect("some").1
    }

    /// The first pair and the cost of the cheapest order, if that is below `limit`.
    fn cheapest(&self, terms: &[Labels], mut limit: f64) -> Option<([usize; 2], f64)> {
        let mut best = None;
        for pair in pairs(terms.len()) {
            let (kept, cost) = self.product(terms, pair);
            if cost >= limit {
                continue;
            }
            let mut rest = terms.to_vec();
            rest[pair[0]] = kept;
            rest.remove(pair[1]);
            let later = match rest.len() {
                1 => Some(0.0),
                _ => self.cheapest(&rest, limit - cost).map(|(_, later)| later),
            };
            if let Some(later) = later {
                limit = cost + later;
                best = Some((pair, limit));
            }
        }
        best
    }
}

fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(|j| (0..j).map(move |i| [i, j]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first pair for the chain of matrices whose neighbours share these sizes.
    fn first_of_chain(sizes: &[usize]) -> [usize; 2] {
        let terms: Vec<Labels> = (0..sizes.len() - 1).map(|i| 3 << i).collect();
        Goal { output: 1 | 1 << terms.len(), sizes }.next_pair(&terms)
    }

    #[test]
    fn a_chain_starts_at_its_thin_end() {
        assert_eq!(first_of_chain(&[500, 500, 500, 2]), [1, 2]);
        assert_eq!(first_of_chain(&[2, 500, 500, 500, 500]), [0, 1]);
    }

    #[test]
    fn a_long_chain_first_removes_its_largest_size() {
        assert_eq!(first_of_chain(&[9, 9, 9, 9, 9, 900, 9, 9, 9, 9]), [4, 5]);
    }
}
