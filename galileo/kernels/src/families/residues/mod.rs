//! The steps around the int8 products that make up one of f64, by Ozaki, Uchino and Imamura's
//! second scheme (arXiv 2504.08009).
//!
//! Each row of A and column of B is scaled by a power of two and rounded to integers, whose product
//! is smaller than half of the product P of [`MODULI`]. The residues by each modulus are multiplied
//! exactly, and the Chinese remainder theorem joins the results.

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::arguments::{Layout, argument_struct};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, Target};

/// No two have a common factor. Fewer would round the inputs more than f64 sums do.
pub const MODULI: [u32; 14] =
    [256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199];

/// The rows of the tile that a group splits.
pub const TILE_ROWS: usize = 16;

/// Its steps along K, which also divide the length of a row of residues.
pub const TILE_DEPTH: usize = 64;

argument_struct! {
    /// Rows of A, or columns of B. See `gpu.cl`.
    pub struct Rows as "rows" {
        pub first: i64,
        pub stride: i64,
        pub step: i64,
        pub count: i64,
    }
}

argument_struct! {
    /// One block of a product.
    pub struct Block as "block" {
        pub a: Rows,
        pub b: Rows,
        pub c: Rows,
        pub depth: i64,
        pub alpha: crate::arguments::Number,
        pub beta: crate::arguments::Number,
    }
}

/// A kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Step {
    /// From the rows of one input to their residues.
    Split,
    /// From the products of the residues to the result.
    Join,
}

/// For each modulus p, the multiple of 1 / p that a residue of 1 adds to the result over P. It has
/// 128 bits, in four signed digits of which the lowest comes first.
fn weights(product: u128) -> impl Iterator<Item = i32> {
    MODULI.into_iter().map(u128::from).flat_map(move |p| {
        let inverse =
            (1..p).find(|y| product / p % p * y % p == 1).expect("the moduli are coprime");
        let (whole, rest) = (u128::MAX / p, u128::MAX % p + 1);
        let mut weight = whole * inverse + (rest * inverse + p / 2) / p;
        [(); 4].map(|()| {
            let digit = weight as i32;
            weight = weight.wrapping_sub(digit as u128) >> 32;
            digit
        })
    })
}

fn listed(numbers: impl Iterator<Item = impl ToString>) -> String {
    numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(", ")
}

impl Family for Step {
    type Group = ();

    const ARGUMENTS: &[Layout] = &[Rows::LAYOUT, Block::LAYOUT];

    fn programs() -> impl Iterator<Item = ((), DType)> {
        [((), DType::F64)].into_iter()
    }

    fn group(self) {}

    fn kernel_name(self, _: DType) -> String {
        format!("residues_{self}")
    }

    fn program_name((): (), dtype: DType) -> String {
        format!("residues_{dtype}")
    }

    fn selector((): ()) -> &'static str {
        "matmul"
    }

    fn serves((): (), dtype: DType, wanted: DType) -> bool {
        dtype == wanted
    }

    fn requirements((): (), _: DType, target: &Target) -> Option<Features> {
        (!target.is_cpu()).then_some(Features::FP64)
    }

    fn kernels((): (), _: DType, _: &Target) -> Vec<Self> {
        Self::iter().collect()
    }

    fn source((): (), dtype: DType, target: &Target) -> Source {
        let product: u128 = MODULI.into_iter().map(u128::from).product();
        let high = product as f64;
        let low = (product as i128 - high as i128) as f64;
        let mut source = Source::new(target, dtype, 1);
        source.define(&[
            ("MODULUS_COUNT", &MODULI.len()),
            ("MODULI", &listed(MODULI.iter())),
            ("WEIGHTS", &listed(weights(product))),
            ("PRODUCT_HIGH", &format!("{high:?}")),
            ("PRODUCT_LOW", &format!("({low:?})")),
            // The margin covers the roundings of the norms and of the elements.
            ("LARGEST_NORM", &format!("{:?}", (high / 2.0).sqrt() * 0.999)),
            ("TILE_ROWS", &TILE_ROWS),
            ("TILE_DEPTH", &TILE_DEPTH),
        ]);
        source.include("residues/cl/gpu.cl");
        source
    }
}
