//! Lays out the cells of a kernel for one length, so that work-items seldom meet in a bank of
//! local memory. It tries paddings and counts the conflicts of each.

/// The bytes that local memory serves in one cycle.
const BANK_ROW_BYTES: usize = 128;

/// The trading of points between two passes.
pub(super) struct Exchange {
    pub points: usize,
    /// Of the pass that writes.
    pub span: usize,
    pub radix: usize,
    pub next_radix: usize,
    /// Whether neighbouring work-items have neighbouring lines, rather than points.
    pub writes_columns: bool,
    pub reads_columns: bool,
}

/// `cells` are left out after every `period`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Padding {
    pub period: usize,
    pub cells: usize,
}

impl Padding {
    fn cell_of(self, index: usize) -> usize {
        index + index / self.period * self.cells
    }
}

impl Exchange {
    /// Those under which the points of a butterfly stay evenly spaced, for both passes.
    fn paddings(&self, banks: usize) -> impl Iterator<Item = Padding> {
        let (block, step) = (self.span * self.radix, self.points / self.next_radix);
        let periods = [1, 2, 4, 8, 16].map(|blocks| blocks * block);
        let periods = periods.into_iter().filter(move |&period| step.is_multiple_of(period));
        periods
            .flat_map(move |period| (0..banks.min(17)).map(move |cells| Padding { period, cells }))
    }
}

/// The cells of a line, at most `room`, and the padding of each exchange.
pub(super) fn lay_out(
    exchanges: &[Exchange],
    points: usize,
    team: usize,
    lines: usize,
    cell_bytes: usize,
    room: usize,
) -> (usize, Vec<Padding>) {
    let banks = BANK_ROW_BYTES / cell_bytes;
    // The cycles that the first work-items of a group need for one access each.
    let cycles = |pitch: usize, is_columnar: bool, cell_of: &dyn Fn(usize) -> usize| -> usize {
        let of_batch = |first: usize| {
            let mut uses = [0; 32];
            for item in first..(first + banks).min(team * lines) {
                let (line, rank) = if is_columnar {
                    (item % lines, item / lines)
                } else {
                    (item / team, item % team)
                };
                uses[(line * pitch + cell_of(rank)) % banks] += 1;
            }
            uses.into_iter().max().unwrap_or(0)
        };
        (0..64).step_by(banks).map(of_batch).sum()
    };

    // Conflicts depend on the pitch only through its remainder.
    let with_remainder = |remainder: usize| {
        let pitch_for = |cells: usize| cells + (remainder + banks - cells % banks) % banks;
        let (mut total, mut pitch, mut paddings) = (0, pitch_for(points), Vec::new());
        for exchange in exchanges {
            let &Exchange { span, radix, writes_columns, reads_columns, .. } = exchange;
            let rated = exchange.paddings(banks).filter_map(|padding| {
                let pitch = pitch_for(padding.cell_of(points - 1) + 1);
                let written = |j: usize| padding.cell_of(j / span * span * radix + j % span);
                let cost = || {
                    cycles(pitch, writes_columns, &written)
                        + cycles(pitch, reads_columns, &|j| padding.cell_of(j))
                };
                (pitch <= room).then(|| (cost(), pitch, padding))
            });
            let (cost, needed, padding) = rated.min_by_key(|&(cost, pitch, _)| (cost, pitch))?;
            (total, pitch) = (total + cost, pitch.max(needed));
            paddings.push(padding);
        }
        Some((total, pitch, paddings))
    };
    let best = (0..banks).filter_map(with_remainder).min_by_key(|&(cost, pitch, _)| (cost, pitch));
    best.map(|(_, pitch, paddings)| (pitch, paddings)).expect("a line fits without padding")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_exchange_of_radix_16_needs_padding() {
        let exchanges = [1, 16].map(|span| Exchange {
            points: 4096,
            span,
            radix: 16,
            next_radix: 16,
            writes_columns: false,
            reads_columns: false,
        });
        let (pitch, paddings) = lay_out(&exchanges, 4096, 256, 1, 8, 4608);
        assert_eq!(paddings[0], Padding { period: 16, cells: 1 });
        assert_eq!((pitch, paddings[1].cells), (4096 + 255, 0));
    }
}
