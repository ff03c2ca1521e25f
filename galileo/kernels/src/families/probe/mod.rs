//! Two kernels that ask a GPU's driver what it does not say: whether it runs a kind of binary
//! correctly, and how large a group it allows a kernel with many registers.

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::arguments::{Layout, argument_struct};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, Kernel, Program, Target};

/// The work-items in a group of [`Probe::KnownAnswer`].
pub const GROUP: usize = 64;

argument_struct! {
    /// The input of [`Probe::KnownAnswer`].
    pub struct Question as "question" {
        pub words: [u64; 32],
    }
}

impl Question {
    /// The one that is asked.
    pub fn usual() -> Self {
        Self {
            words: std::array::from_fn(|i| 0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(i as u64 + 1)),
        }
    }

    /// What the work-item with this running number must write.
    pub fn answer(&self, number: usize) -> u64 {
        let (group, item) = (number / GROUP, number % GROUP);
        let word = self.words[(GROUP - 1 - item + 7 * group) % 32].wrapping_mul(number as u64);
        word ^ u64::from(((item ^ 1) as f32 * 0.75 + 1.0).to_bits())
    }
}

/// A kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Probe {
    /// Uses ids, a struct argument, local memory, a barrier, a shuffle, and each kind of arithmetic.
    KnownAnswer,
    /// Needs as many registers as any built-in kernel. It is never launched.
    ManyRegisters,
}

impl Probe {
    /// The program that holds both.
    pub fn program() -> Program {
        Kernel::Probe(Self::KnownAnswer, DType::F32).program()
    }
}

impl Family for Probe {
    type Group = ();

    const ARGUMENTS: &[Layout] = &[Question::LAYOUT];

    fn programs() -> impl Iterator<Item = ((), DType)> {
        [((), DType::F32)].into_iter()
    }

    fn group(self) {}

    fn kernel_name(self, _: DType) -> String {
        self.to_string()
    }

    fn program_name((): (), _: DType) -> String {
        "probe".into()
    }

    fn selector((): ()) -> &'static str {
        "probe"
    }

    fn serves((): (), _: DType, _: DType) -> bool {
        false
    }

    fn requirements((): (), _: DType, target: &Target) -> Option<Features> {
        (!target.is_cpu()).then_some(Features::NONE)
    }

    fn kernels((): (), _: DType, _: &Target) -> Vec<Self> {
        Self::iter().collect()
    }

    fn source((): (), dtype: DType, target: &Target) -> Source {
        let mut source = Source::new(target, dtype, 1);
        source.instantiate("probe/cl/gpu.cl", &[("GROUP", &GROUP)]);
        source
    }
}
