//! The names that the generated functions use.

pub(super) use super::convolve::{self, galileo_convolve_mode, galileo_convolve_options};
pub(super) use super::cumulative::{self, galileo_cumulative_op, galileo_cumulative_options};
pub(super) use super::elementwise::{
    galileo_binary_op, galileo_elementwise_options, galileo_unary_op,
};
pub(super) use super::fft::{self, galileo_fft_kind, galileo_fft_options};
pub(super) use super::fft_plan::galileo_fft_plan;
pub(super) use super::join::{GALILEO_AXIS_FLAT, galileo_pad_mode, padding, side_paddings, widths};
pub(super) use super::matmul::{self, galileo_matmul_options, galileo_matrix_norm_kind};
pub(super) use super::meshgrid::{self, galileo_meshgrid_options};
pub(super) use super::random::{self, galileo_distribution, galileo_generator};
pub(super) use super::reduce::{self, galileo_reduce_op, galileo_reduce_options};
pub(super) use super::sort::{galileo_quantile_method, galileo_search_side, galileo_sort_order};
pub(super) use super::windows::galileo_window_kind;
pub(super) use crate::boundary::arguments::{
    self, flag, known, optional_axes, per_dimension, required, sizes,
};
pub(super) use crate::boundary::options;
pub(super) use crate::boundary::status::{galileo_status, guard};
pub(super) use crate::memory::tensor::{
    create, create_each, galileo_tensor, list, operand, tensor,
};
pub(super) use crate::runtime::queue::{galileo_queue, queue_for};
pub(super) use crate::types::dtype::{galileo_dtype, optional_dtype};
pub(super) use crate::types::scalar::galileo_scalar;
pub(super) use crate::types::subscript::{self, galileo_subscript};
