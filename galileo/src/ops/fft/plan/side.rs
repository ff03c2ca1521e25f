//! The input or the output of a batch of transforms.

use galileo_kernels::families::fft::{Form, Port};
use galileo_kernels::{DType, Scalar};
use num_complex::Complex;

use super::Memory;
use crate::ops::fft::cosine::Quads;
use crate::runtime::Table;

/// A count that no position reaches.
pub(super) const UNLIMITED: usize = i32::MAX as usize;

/// A [`Port`] in the making. `fft/job.cl` describes the fields that they share.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub memory: Memory,
    pub offset: i64,
    pub stride: i64,
    pub imaginary: i64,
    /// The stride of each dimension of the batch.
    pub batch: Vec<i64>,
    /// Whether every sequence starts at an even offset, also in pieces that `batch` leaves out.
    pub is_aligned: bool,
    pub is_half: bool,
    pub scale: [f64; 2],
    pub step: usize,
    pub end: usize,
    pub real_count: usize,
    pub imaginary_count: usize,
    pub form: Form,
    pub mirror: usize,
    pub factors: Option<Table>,
    pub quads: Quads,
}

impl Side {
    /// Sequences of `count` elements of `dtype`.
    pub fn new(
        memory: Memory,
        dtype: DType,
        offset: i64,
        stride: i64,
        count: usize,
        batch: Vec<i64>,
    ) -> Self {
        let is_aligned = batch.iter().chain([&offset]).all(|parts| parts % 2 == 0);
        Self {
            memory,
            offset,
            stride,
            imaginary: 1,
            is_aligned,
            batch,
            is_half: dtype != dtype.computed(),
            scale: [1.0; 2],
            step: 1,
            end: count,
            real_count: count,
            imaginary_count: if dtype.parts() == 2 { count } else { 0 },
            form: Form::Plain,
            mirror: 0,
            factors: None,
            quads: Quads::default(),
        }
    }

    /// Its real samples, two at a time, as complex numbers.
    pub fn in_pairs(&self) -> Self {
        let (real_count, imaginary_count) = (self.real_count.div_ceil(2), self.real_count / 2);
        let (stride, imaginary) = (2 * self.stride, self.stride);
        Self { stride, imaginary, end: real_count, real_count, imaginary_count, ..self.clone() }
    }

    /// Its first `count` complex numbers.
    pub fn holding(&self, count: usize) -> Self {
        Self { end: count, real_count: count, imaginary_count: count, ..self.clone() }
    }

    /// Its memory as a place for `points` complex numbers between stages, if it can be one.
    pub fn as_workspace(&self, points: usize) -> Option<Self> {
        (!self.is_half && self.imaginary_count >= points).then(|| Self {
            scale: [1.0; 2],
            form: Form::Plain,
            mirror: 0,
            factors: None,
            ..self.holding(UNLIMITED)
        })
    }

    /// Whether some neighbouring sequences lie closer than the points of one.
    pub fn is_columnar(&self) -> bool {
        self.batch.iter().any(|stride| (1..self.stride.abs()).contains(&stride.abs()))
    }

    /// Whether its points are nothing but complex numbers of the computed type.
    pub fn is_bare(&self) -> bool {
        !self.is_half && self.imaginary == 1 && self.form == Form::Plain && self.mirror == 0
    }

    pub fn is_simple(&self) -> bool {
        self.is_bare()
            && self.is_aligned
            && self.stride % 2 == 0
            && self.real_count == self.imaginary_count
            && self.factors.is_none()
    }

    /// The distance between the points of a line.
    pub fn line_stride(&self) -> i64 {
        self.stride * self.step as i64
    }

    /// The port for lines of `points`, whose nearest neighbours lie `line_distance` away.
    pub fn port(&self, dtype: DType, points: usize, line_distance: i64) -> Port {
        let scale = Scalar::from(Complex::new(self.scale[0], self.scale[1]));
        Port {
            offset: self.offset,
            stride: self.stride,
            imaginary: self.imaginary,
            scale: scale.encode(dtype).expect("a complex type holds any number"),
            step: self.step as i32,
            end: self.end as i32,
            real_count: self.real_count as i32,
            imaginary_count: self.imaginary_count as i32,
            points: points.min(self.end.div_ceil(self.step)) as i32,
            form: self.form as i32,
            mirror: self.mirror as i32,
            has_factors: self.factors.is_some().into(),
            is_half: self.is_half.into(),
            is_simple: self.is_simple().into(),
            is_columnar: (1..self.line_stride().abs()).contains(&line_distance.abs()).into(),
            row_points: 0,
            point_bytes: 0,
            opposite: self.quads.opposite as i32,
            quad_first: self.quads.places.map(|(first, _)| first as i32),
            quad_step: self.quads.places.map(|(_, step)| step as i32),
        }
    }
}
