//! The ops in a window, and which of their operands share memory. Pure: no device is involved.

use arrayvec::ArrayVec;
use galileo_kernels::families::Number;
use galileo_kernels::families::fusion::DIMS;
use galileo_kernels::{DType, Kind, Target};

use super::super::geometry::Geometry;
use super::recipe::Signature;
use crate::ops::operand::decode;
use crate::tensor::{Layout, Span};

/// The most ops in a window. Longer chains than a kernel takes would gain nothing.
pub(super) const MOST_OPS: usize = 48;

/// Some of [`List::views`], as a bit for each.
pub(super) type Views = u128;

/// Some of [`galileo_kernels::families::fusion::TYPES`], as a bit for each.
pub(super) type Types = u16;

/// An operand as an op walks it: broadcast to the op's shape, with no dimension of size 1.
pub(super) struct View {
    /// Its place among the window's buffers.
    pub buffer: usize,
    /// What stands for its block, which a released buffer passes on to another.
    pub block: usize,
    pub dtype: DType,
    pub layout: Layout,
    /// The views that may have memory in common with it, itself included.
    pub shares: Views,
    /// Those of them in its own buffer, so that one may hold what was written through the other.
    pub aliases: Views,
    /// Those of them that do not lie on it element for element.
    pub clashes: Views,
    /// The bytes of its distinct elements.
    pub bytes: usize,
    /// How many runs of one stride it is made of.
    pub rows: usize,
    /// Whether that stride is 1.
    pub has_dense_rows: bool,
    /// Whether a fusion kernel would walk it much more slowly than an op's own, or not at all.
    pub is_awkward: bool,
}

impl View {
    /// `layout` broadcasts to `shape`.
    pub fn new(
        buffer: usize,
        block: usize,
        dtype: DType,
        layout: &Layout,
        shape: &[usize],
    ) -> Self {
        let mut own = Layout { offset: layout.offset, ..Layout::default() };
        for d in (0..shape.len()).filter(|&d| shape[d] > 1) {
            own.shape.push(shape[d]);
            own.strides.push(layout.broadcast_stride(d, shape.len()));
        }
        Self {
            buffer,
            block,
            dtype,
            layout: own,
            shares: 0,
            aliases: 0,
            clashes: 0,
            bytes: 0,
            rows: 1,
            has_dense_rows: true,
            is_awkward: false,
        }
    }

    fn span(&self) -> Span<'_> {
        Span { start: 0, size: self.dtype.size(), layout: &self.layout }
    }

    /// The same, with how it is walked worked out.
    pub fn measured(mut self, target: &Target) -> Self {
        let Layout { shape, .. } = &self.layout;
        let distinct = self.layout.long_dims().filter(|&(_, stride)| stride != 0);
        self.bytes = distinct.map(|(size, _)| size).product::<usize>() * self.dtype.size();
        if self.layout.is_contiguous() {
            return self;
        }
        let (count, geometry) = (self.layout.count(), Geometry::new(shape, &[&self.layout]));
        self.rows = geometry.as_ref().map_or(count, Geometry::rows);
        self.has_dense_rows = self.layout.strides.last() == Some(&1);
        // Beside other operands, its dimensions may not merge.
        let is_too_deep = shape.len() > DIMS && self.rows > 1;
        let is_slow = count > Geometry::most_awkward(target)
            && geometry.is_none_or(|geometry| geometry.is_awkward());
        self.is_awkward = is_too_deep || is_slow;
        self
    }
}

#[derive(Clone, Copy)]
pub(super) enum Input {
    /// One of [`List::views`].
    View(usize),
    /// In the type in which the op takes it.
    Number(Number),
}

/// What the fusion kernels make of an op.
#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    /// The kernels that can do it.
    pub types: Types,
    /// The most instructions that it takes in any of them.
    pub steps: usize,
}

pub(super) struct Op {
    pub signature: Signature,
    pub inputs: ArrayVec<Input, 3>,
    /// The view that it writes.
    pub out: usize,
    /// The views that it reads.
    pub reads: Views,
    pub fit: Fit,
}

/// The members of a set of views or ops, from the lowest up.
pub(super) fn members(set: impl Into<u128>) -> impl Iterator<Item = usize> + Clone {
    let rest = |set: &u128| Some(set & (set - 1)).filter(|&rest| rest != 0);
    std::iter::successors(Some(set.into()).filter(|&set| set != 0), rest)
        .map(|set| set.trailing_zeros() as usize)
}

#[derive(Default)]
pub(super) struct List {
    pub views: Vec<View>,
    pub ops: Vec<Op>,
}

impl List {
    /// Whether another op might not fit.
    pub fn is_full(&self) -> bool {
        self.ops.len() == MOST_OPS || self.views.len() + 4 > Views::BITS as usize
    }

    pub fn clear(&mut self) {
        self.views.clear();
        self.ops.clear();
    }

    /// The number of `view`, which is added if it is new.
    pub fn number_of(&mut self, mut view: View, target: &Target) -> usize {
        let is_it = |known: &View| {
            (known.buffer, known.dtype) == (view.buffer, view.dtype) && known.layout == view.layout
        };
        if let Some(known) = self.views.iter().rposition(is_it) {
            return known;
        }
        let (number, own) = (self.views.len(), 1 << self.views.len());
        (view.shares, view.aliases) = (own, own);
        for (index, other) in self.views.iter_mut().enumerate() {
            if other.block != view.block || !other.span().may_share(view.span()) {
                continue;
            }
            let coincides = other.dtype.size() == view.dtype.size() && other.layout == view.layout;
            let (aliases, clashes) = (other.buffer == view.buffer, !coincides);
            for (one, bit) in [(other, own), (&mut view, 1 << index)] {
                one.shares |= bit;
                one.aliases |= if aliases { bit } else { 0 };
                one.clashes |= if clashes { bit } else { 0 };
            }
        }
        self.views.push(view.measured(target));
        number
    }

    /// Adds an op, which is not fused if that could change its result or would be slow.
    pub fn push(&mut self, signature: Signature, inputs: ArrayVec<Input, 3>, out: usize, fit: Fit) {
        let read = |input: &Input| if let Input::View(view) = input { 1 << view } else { 0 };
        let reads = inputs.iter().fold(0, |reads, input| reads | read(input));
        let is_awkward = members(reads | 1 << out).any(|view| self.views[view].is_awkward);
        // The condition of a `where` is not moved.
        let moved = &inputs[usize::from(inputs.len() > 1)..];
        let might_change =
            signature.moves_raw_bits() && !moved.iter().all(|x| self.is_encoded(x, signature.out));
        let fit = if is_awkward || might_change { Fit::default() } else { fit };
        self.ops.push(Op { signature, inputs, out, reads, fit });
    }

    /// Whether `input` is known to hold only bits that a fusion kernel could have stored.
    fn is_encoded(&self, input: &Input, dtype: DType) -> bool {
        match *input {
            Input::Number(number) => {
                dtype.kind() < Kind::Float || !decode(number, dtype).complex().is_nan()
            }
            Input::View(view) => {
                let last = self.ops.iter().rfind(|op| self.views[view].aliases >> op.out & 1 == 1);
                last.is_some_and(|op| op.out == view && op.fit.types != 0)
            }
        }
    }

    /// Writes to `key` all that a plan depends on. Offsets count only through the views' overlaps.
    pub fn describe(&self, visible: Views, key: &mut Vec<u64>) {
        let halves = |views: Views| [views as u64, (views >> 64) as u64];
        key.clear();
        key.extend(halves(visible).into_iter().chain([self.ops.len() as u64]));
        for Op { signature, inputs, out, reads, fit } in &self.ops {
            let numbers = inputs.iter().filter(|x| matches!(x, Input::Number(_))).count();
            let facts = [*out, numbers, fit.steps, signature.has_own_kernel().into()];
            key.push(facts.iter().fold(fit.types.into(), |word, &fact| word << 8 | fact as u64));
            key.extend(halves(*reads));
        }
        for view in &self.views {
            let (shape, is_dense) = (&view.layout.shape, usize::from(view.has_dense_rows));
            let kind = (shape.len() << 8 | view.dtype as usize) << 1 | is_dense;
            key.extend([kind, view.bytes, view.rows].iter().chain(shape).map(|&fact| fact as u64));
            key.extend([view.shares, view.aliases, view.clashes].map(halves).as_flattened());
        }
    }

    /// The elements that `op` writes.
    pub fn count(&self, op: &Op) -> usize {
        self.views[op.out].layout.count()
    }
}
