//! Which inputs a tiled GPU kernel cannot read as they are, and the copies that it reads instead.

use galileo_kernels::DType;
use galileo_kernels::families::Dim;
use galileo_kernels::families::matmul::{GpuTile, Method, Precision, Strides, Variant};

use super::super::problem::{C, INPUTS, Problem};

/// The copy engine counts elements, and steps of 16 bytes between matrices, in 31 bits. Splitting
/// an input doubles both.
const ENGINE_LIMIT: usize = (1 << 30) - 64;

/// How a copy of an input is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Form {
    /// Rows along K, each padded to a multiple of this many elements.
    KMajor(usize),
    /// The same across K.
    MnMajor(usize),
    /// As `split_tf32.cl` writes it.
    SplitTf32,
}

/// The copy of one input into a workspace of `elements`.
#[derive(Debug)]
pub(super) struct Pack {
    /// Its A is the input, and its C the workspace, with N the steps that are written along K.
    pub copy: Problem,
    pub elements: usize,
}

impl Problem {
    /// Whether a kernel would have to conjugate input `i`, and not just its sums.
    fn conjugates_input(&self, i: usize) -> bool {
        i == 0 && self.conjugates[0] != self.conjugates[1]
    }

    /// The form that `variant` needs input `i` copied to, if any. None if it cannot read it at all.
    pub(super) fn form_for(
        &self,
        i: usize,
        variant: Variant,
        tile: GpuTile,
    ) -> Option<Option<Form>> {
        let (input, width) = (self.inputs[i], self.widths[i]);
        let chunk = 16 / self.dtype.size() as i64;
        let batch = || self.batch.iter().map(|dim| (dim.size, dim.stride[INPUTS[i]]));
        let has_rows = |dense: i64, apart: i64| {
            let mut starts = batch().map(|dim| dim.1).chain([input.offset, apart]);
            dense == 1 && apart > 0 && starts.all(|start| start % chunk == 0)
        };
        let fits_k_major = has_rows(input.column_stride, input.row_stride);
        let fits_mn_major = has_rows(input.row_stride, input.column_stride);
        let (is_ready, form) = match variant.method {
            _ if tile.is_gathered => return Some(None),
            Method::Tiled(_) => {
                let is_whole = width as i64 % chunk == 0;
                (
                    fits_mn_major && is_whole && !self.conjugates_input(i),
                    Form::MnMajor(tile.m.min(tile.n)),
                )
            }
            Method::Mma(_) | Method::MmaTiny => {
                let takes_both = self.dtype == DType::F64;
                (fits_k_major || (takes_both && fits_mn_major), Form::KMajor(tile.k))
            }
            _ => {
                let shorter = width.min(self.k);
                let padded_bytes = (self.input_bytes(i) / shorter).saturating_mul(shorter + tile.k);
                if width.max(self.k).max(padded_bytes / 16) >= ENGINE_LIMIT {
                    return None;
                }
                let reach: i64 = batch().map(|(size, stride)| (size - 1) * stride / chunk).sum();
                let is_in_reach = batch().all(|dim| dim.1 >= 0) && reach < ENGINE_LIMIT as i64;
                let turns = self.dtype.size() == 2 && !input.is_k_major();
                match (variant.precision, turns) {
                    (Precision::Split, _) => (false, Form::SplitTf32),
                    (_, true) => (fits_mn_major && is_in_reach, Form::MnMajor(tile.k)),
                    (_, false) => (fits_k_major && is_in_reach, Form::KMajor(tile.k)),
                }
            }
        };
        Some((!is_ready).then_some(form))
    }

    /// Plans the copy of input `i` to `form`, and points the problem at the result. A matrix that
    /// the batch shares is copied once.
    pub(super) fn pack(&mut self, i: usize, form: Form) -> Pack {
        let (width, k) = (self.widths[i], self.k);
        let (depth, row_stride, column_stride, mut elements) = match form {
            Form::KMajor(unit) => {
                (k, k.next_multiple_of(unit), 1, width * k.next_multiple_of(unit))
            }
            Form::MnMajor(unit) => {
                (k, 1, width.next_multiple_of(unit), k * width.next_multiple_of(unit))
            }
            Form::SplitTf32 => {
                (k.next_multiple_of(16), 32, width, width * 2 * k.next_multiple_of(16))
            }
        };
        let packed = Strides {
            offset: 0,
            row_stride: row_stride as i64,
            column_stride: column_stride as i64,
        };
        let conjugates = matches!(form, Form::MnMajor(_)) && self.conjugates_input(i);
        let mut copy = Problem {
            widths: [width, depth],
            inputs: [self.inputs[i]; 2],
            c: Strides {
                column_stride: packed.column_stride << u8::from(form == Form::SplitTf32),
                ..packed
            },
            batch: Default::default(),
            conjugates: [conjugates, false],
            ..*self
        };
        for dim in self.batch.iter_mut().filter(|dim| dim.stride[INPUTS[i]] != 0) {
            let mut own = Dim { size: dim.size, stride: [dim.stride[INPUTS[i]]; 4] };
            (own.stride[C], dim.stride[INPUTS[i]]) = (elements as i64, elements as i64);
            copy.batch.push(own);
            elements = elements.saturating_mul(dim.size as usize);
        }
        self.inputs[i] = packed;
        self.conjugates[0] ^= conjugates;
        Pack { copy, elements }
    }
}
