//! Updating elements by index, where an index may occur many times.

mod histograms;
mod plan;

use galileo_kernels::families::scatter::{Scattering, Update, scattered_as};
use galileo_kernels::{BinaryOp, DType, Kind, UnaryOp};

use self::plan::ScatterPlan;
use super::sort::Key;
use crate::error::{ensure, error};
use crate::tensor::checked_shape;
use crate::{Queue, Result, SortOrder, Tensor};

/// For each entry, the row of an output that it updates.
struct Bins {
    /// A contiguous vector of i64. One that is out of range is skipped.
    indices: Tensor,
    /// Whether a negative one counts from the end.
    wraps: bool,
}

fn update_for(op: BinaryOp, dtype: DType) -> Result<Update> {
    let update = match op {
        BinaryOp::Add | BinaryOp::Subtract => Update::Add,
        BinaryOp::Multiply => Update::Multiply,
        BinaryOp::Minimum => Update::Minimum,
        BinaryOp::Maximum => Update::Maximum,
        _ => {
            let offered = "add, subtract, multiply, minimum and maximum";
            return Err(error!(Unsupported, "scatter takes {offered}, and not {op}"));
        }
    };
    let is_defined = match dtype.kind() {
        Kind::Complex => update == Update::Add,
        kind => kind != Kind::Bool || op != BinaryOp::Subtract,
    };
    ensure!(is_defined, Type, "scatter with {op} is not defined for {dtype}");
    Ok(update)
}

impl Queue {
    /// As [`Queue::put_nd`], but each element of `out` becomes `op` of itself and a value, once for
    /// each time that the indices name it. `op` is add, subtract, multiply, minimum or maximum.
    ///
    /// One build repeats it bit for bit on one device.
    pub fn scatter(
        &self,
        op: BinaryOp,
        indices: &[&Tensor],
        values: &Tensor,
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        self.check_writable("out", out)?;
        self.check_owns("values", values)?;
        self.check_computable("scatter", out.dtype())?;
        self.check_cast(values.dtype(), out.dtype())?;
        let update = update_for(op, out.dtype())?;
        let (d, count) = (self.check_indexed("scatter", out, indices, axis)?, indices.len());
        let (sizes, shape) = (&out.shape()[d..d + count], out.shape());
        let bins = match indices {
            [only] => Bins {
                indices: self.in_type(only, DType::I64)?.into_owned(),
                wraps: only.dtype().kind() == Kind::Signed,
            },
            _ => Bins { indices: self.row_major_places(indices, sizes)?, wraps: false },
        };
        let each =
            checked_shape(&[&shape[..d], bins.indices.shape(), &shape[d + count..]].concat())?;
        if values.broadcast_to(&each)?.count() == 0 {
            return Ok(());
        }
        ensure!(out.count() > 0, Index, "scatter finds nothing on an empty axis");

        let part = scattered_as(out.dtype());
        let wide = if out.dtype().parts() == 2 { part.to_complex() } else { part };
        let mut values = self.in_type(&*self.in_type(values, out.dtype())?, wide)?.into_owned();
        if op == BinaryOp::Subtract {
            values = values.map_covered(|values| self.unary(UnaryOp::Negative, values))?;
        }
        let to_front = |x: &Tensor, dims: usize| {
            let front = Vec::from_iter(0..dims as isize);
            x.moveaxis(&Vec::from_iter(front.iter().map(|i| i + d as isize)), &front)
        };
        let values =
            to_front(&self.apart(&values, out)?.broadcast_to(&each)?, bins.indices.ndim())?;
        let indices = self.packed(&self.flattened(&self.apart(&bins.indices, out)?)?)?;
        let (bins, rows) = (Bins { indices, ..bins }, to_front(out, count)?);
        let matrix = [sizes.iter().product(), Tensor::REST];
        if rows.dtype() == wide && rows.is_contiguous() {
            return self.update_rows(update, &bins, &values, &rows.reshape(&matrix)?);
        }
        let copy = self.cast(&rows, wide)?;
        self.update_rows(update, &bins, &values, &copy.reshape(&matrix)?)?;
        self.convert(&copy, &rows)
    }

    /// Updates the contiguous matrix `out` with a row of `values` for each of `bins`. Where `out`
    /// has three dimensions, a CPU shares the entries out among its matrices.
    fn update_rows(
        &self,
        update: Update,
        bins: &Bins,
        values: &Tensor,
        out: &Tensor,
    ) -> Result<()> {
        let entries = bins.indices.count();
        let shape = [entries, values.count() / entries];
        if out.dtype().parts() == 2 {
            let part = out.dtype().part();
            let values = self.packed(values)?.reshape(&shape)?.reinterpret(part)?;
            return self.update_rows(update, bins, &values, &out.reinterpret(part)?);
        }
        let values = match values.layout.reshaped(&shape) {
            Some(layout) => values.with_layout(layout),
            None => self.copy(values)?.reshape(&shape)?,
        };
        let (target, count) = (self.context().target(), out.shape()[out.ndim() - 2]);
        let (mut indices, mut order) = (bins.indices.clone(), None);
        if !target.is_cpu() {
            // Those that are out of range become one index, which sorts last.
            if bins.wraps {
                indices = self.row_major_places(&[&indices], &[count])?;
            }
            let unsigned = indices.reinterpret(DType::U64)?;
            indices = self.binary(BinaryOp::Minimum, &unsigned, count as i64)?;
            let key =
                Key { bits: count.ilog2() + 1, ..Key::new(indices.clone(), SortOrder::Ascending) };
            self.order_rows(&[key], order.insert(self.empty(DType::I64, &[entries])?))?;
        }
        let job = Scattering {
            out_first: out.offset() as i64,
            indices_first: indices.offset() as i64,
            values_first: values.offset() as i64,
            entries: entries as i64,
            bins: count as i64,
            width: shape[1] as i64,
            entry_stride: values.strides()[0] as i64,
            column_stride: values.strides()[1] as i64,
            per_group: 0,
            update: update as i32,
            has_tables: 0,
            has_order: 0,
            wraps: bins.wraps.into(),
        };
        let tables = if out.ndim() == 3 { out.shape()[0] } else { 1 };
        let operands = [out, &indices, &values, order.as_ref().unwrap_or(&indices)];
        self.execute(
            &ScatterPlan::new(target, out.dtype(), job, tables),
            &operands.map(|x| &*x.buffer),
        )
    }
}
