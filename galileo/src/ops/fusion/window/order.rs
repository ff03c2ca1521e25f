//! Leaves out the ops whose results nobody can see, and brings ops of one shape together.

use arrayvec::ArrayVec;

use super::list::{List, MOST_OPS, Op, Views, members};

/// Some of a window's ops, as a bit for each.
pub(super) type Ops = u64;

/// The ops that must run. `visible` has the views whose buffers are not released.
fn needed(list: &List, visible: Views) -> Ops {
    // Going backwards, the views in which something written now might still be read.
    let (mut wanted, mut ops) = (visible, 0);
    for (index, op) in list.ops.iter().enumerate().rev() {
        if wanted >> op.out & 1 == 1 {
            ops |= 1 << index;
            wanted &= !(1 << op.out);
            wanted = members(op.reads).fold(wanted, |all, read| all | list.views[read].aliases);
        }
    }
    ops
}

/// Ops of one shape that run one after another, or one op that is not fused.
struct Group {
    ops: Ops,
    /// The views that share memory with one that they write.
    near_writes: Views,
    /// The same for those that they read or write.
    near_uses: Views,
}

impl Group {
    fn add(&mut self, list: &List, index: usize) {
        let op = &list.ops[index];
        self.ops |= 1 << index;
        self.near_writes |= list.views[op.out].shares;
        self.near_uses |= self.near_writes;
        members(op.reads).for_each(|read| self.near_uses |= list.views[read].shares);
    }

    fn must_precede(&self, op: &Op) -> bool {
        self.near_writes & op.reads != 0 || self.near_uses >> op.out & 1 == 1
    }

    fn first<'a>(&self, list: &'a List) -> &'a Op {
        &list.ops[self.ops.trailing_zeros() as usize]
    }
}

/// The ops that must run, as groups of one shape, in an order that gives the results of the list's.
pub(super) fn groups(list: &List, visible: Views) -> impl Iterator<Item = Ops> {
    let mut groups = ArrayVec::<Group, MOST_OPS>::new();
    let shape = |op: &Op| (op.fit.types != 0).then(|| &list.views[op.out].layout.shape);
    let weight = |op: &Op| shape(op).map_or(0, |_| list.count(op));
    for index in members(needed(list, visible)) {
        let op = &list.ops[index];
        let bar = groups.iter().rposition(|group| group.must_precede(op));
        let suits = |at: &usize| shape(op).is_some() && shape(groups[*at].first(list)) == shape(op);
        let at = (bar.unwrap_or(0)..groups.len()).rfind(suits).unwrap_or_else(|| {
            // Going before larger ops lets those go on with this one's result, as a broadcast input.
            let stays_ahead = |group: &Group| weight(group.first(list)) <= weight(op);
            let at = groups.iter().rposition(stays_ahead).max(bar).map_or(0, |at| at + 1);
            groups.insert(at, Group { ops: 0, near_writes: 0, near_uses: 0 });
            at
        });
        groups[at].add(list, index);
    }
    groups.into_iter().map(|group| group.ops)
}
