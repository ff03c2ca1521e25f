//! Counts, or sums of weights, by bin.

use galileo_kernels::families::scatter::{Binning, Instance, Update, local_bins};
use galileo_kernels::{DType, Kernel, Kind, ReduceOp};

use super::Bins;
use crate::error::{ensure, error};
use crate::ops::shares::share_out;
use crate::runtime::{Argument, Grid, Launch, Slot};
use crate::tensor::{ELEMENTS_PER_CPU_ITEM, checked_shape, tuple};
use crate::{Operand, Queue, ReduceOptions, Result, Tensor};

/// The most elements that one table of 32-bit counts may see.
const MOST_COUNTED: usize = 1 << 31;

/// Contiguous elements that are to go in bins.
struct Binned {
    /// Floats, or else the numbers of the bins as integers of 32 or 64 bits.
    elements: Tensor,
    /// One more than there are bins, in the type of the floats.
    edges: Option<Tensor>,
    bins: usize,
}

impl Binned {
    fn of_floats(queue: &Queue, x: &Tensor, edges: &Tensor) -> Result<Self> {
        let common = queue.promote(&[("x", Operand::from(x)), ("edges", edges.into())])?.common;
        ensure!(common.parts() == 1, Type, "histogram is not defined for {common}");
        ensure!(
            edges.ndim() == 1 && edges.count() >= 2,
            Shape,
            "edges must be a vector of at least two, not of shape {}",
            tuple(edges.shape())
        );
        let is_float = common.kind() == Kind::Float;
        let dtype = if is_float { common.computed() } else { queue.context().default_float() };
        queue.check_computable("histogram", dtype)?;
        let [elements, edges] = [x, edges].map(|each| queue.packed(&*queue.in_type(each, dtype)?));
        let (elements, edges) = (elements?, edges?);
        Ok(Self { elements, bins: edges.count() - 1, edges: Some(edges) })
    }

    fn launch(
        &self,
        queue: &Queue,
        instance: Instance,
        (grid, per_group): (Grid, i64),
        groups_per_table: usize,
        out: &Tensor,
    ) -> Result<()> {
        let (x, edges) = (&self.elements, self.edges.as_ref());
        let job = Binning {
            x_first: x.offset() as i64,
            edges_first: edges.map_or(0, Tensor::offset) as i64,
            count: x.count() as i64,
            bins: self.bins as i64,
            per_group,
            groups_per_table: groups_per_table as i64,
        };
        let arguments = &[
            Argument::Write(Slot::Operand(0)),
            Argument::Read(Slot::Operand(1)),
            edges.map_or(Argument::Unused, |_| Argument::Read(Slot::Operand(2))),
            Argument::value(&job),
        ];
        let launch = Launch { kernel: Kernel::Scatter(instance, x.dtype()), grid, arguments };
        queue.execute(&launch, &[out, x, edges.unwrap_or(x)].map(|each| &*each.buffer))
    }

    /// The bin of each element as i64, which is out of range if it has none.
    fn indices(&self, queue: &Queue) -> Result<Tensor> {
        let count = self.elements.count();
        if self.edges.is_none() || count == 0 {
            return queue.in_type(&self.elements, DType::I64)?.reshape(&[count]);
        }
        let out = queue.empty(DType::I64, &[count])?;
        let shares =
            share_out(queue.context().target(), count, 8, 4 * queue.context().target().group());
        self.launch(queue, Instance::FindBins, shares, 1, &out)?;
        Ok(out)
    }

    /// How many of a CPU's cores can each have a table that is small beside their elements.
    fn private_tables(&self, queue: &Queue) -> usize {
        let (count, target) = (self.elements.count(), queue.context().target());
        let most = if target.is_cpu() { 2 * target.compute_units } else { 1 };
        (count / ELEMENTS_PER_CPU_ITEM.max(self.bins.saturating_mul(4))).clamp(1, most)
    }

    /// How many elements each bin has, or the sum of their `weights`.
    fn totals(&self, queue: &Queue, weights: Option<&Tensor>) -> Result<Tensor> {
        let (count, target) = (self.elements.count(), queue.context().target());
        let dtype = match weights.map(Tensor::dtype) {
            Some(given) if given.kind() >= Kind::Float => {
                given.promote(queue.context().default_float())
            }
            _ => DType::I64,
        };
        let zeros = |dtype, shape: &[usize]| {
            let all = queue.empty(dtype, shape)?;
            queue.fill(false, &all).map(|()| all)
        };
        if count == 0 {
            return zeros(dtype, &[self.bins]);
        }
        let tables = if let Some(weights) = weights {
            queue.check_cast(weights.dtype(), dtype)?;
            let tables = zeros(dtype, &[self.private_tables(queue), self.bins, 1])?;
            let bins = Bins { indices: self.indices(queue)?, wraps: false };
            queue.update_rows(Update::Add, &bins, &*queue.in_type(weights, dtype)?, &tables)?;
            tables.select(2, 0)?
        } else {
            let (per_group, groups_per_table, group_size) = if target.is_cpu() {
                (count.div_ceil(self.private_tables(queue)).min(MOST_COUNTED), 1, 1)
            } else {
                // A group's elements must outweigh the emptying of its local table.
                let filling = (count / (16 * target.compute_units)).next_power_of_two();
                let least = (4 * self.bins.min(local_bins(target)))
                    .max(4 * target.group())
                    .next_power_of_two();
                let per_group = filling.clamp(least, MOST_COUNTED);
                (per_group, MOST_COUNTED / per_group, target.group())
            };
            let grid = Grid { groups: count.div_ceil(per_group), group_size, work: 4 * count };
            let tables = zeros(DType::U32, &[grid.groups.div_ceil(groups_per_table), self.bins])?;
            let shares = (grid, per_group as i64);
            self.launch(queue, Instance::CountBins, shares, groups_per_table, &tables)?;
            tables
        };
        if tables.shape()[0] == 1 {
            return Ok(queue.in_type(&tables.select(0, 0)?, dtype)?.into_owned());
        }
        queue.reduce(ReduceOp::Sum, &tables, &ReduceOptions::default().axes(&[0]).dtype(dtype))
    }
}

/// `bins` + 1 numbers from `low` to `high`, rounded as NumPy's linspace rounds them in f32 or f64.
fn even_edges(low: f64, high: f64, bins: usize, is_single: bool) -> impl Iterator<Item = f64> {
    let round = move |x: f64| if is_single { f64::from(x as f32) } else { x };
    let step = round(round(high - low) / bins as f64);
    (0..bins).map(move |i| round(round(i as f64 * step) + low)).chain([high])
}

impl Queue {
    /// How often each number from 0 on occurs in the vector of integers `x`, or the sum of the
    /// `weights` of those elements. The result has at least `least` elements. It waits once, to
    /// learn the greatest number.
    ///
    /// Counts and sums of integers are i64, and other sums have at least the default float type.
    /// One build repeats them bit for bit on one device.
    pub fn bincount(&self, x: &Tensor, weights: Option<&Tensor>, least: usize) -> Result<Tensor> {
        self.check_owns("x", x)?;
        let dtype = x.dtype();
        ensure!(dtype.kind() < Kind::Float, Type, "bincount needs integers, not {dtype}");
        ensure!(
            x.ndim() == 1,
            Shape,
            "bincount needs a vector, not the shape {}",
            tuple(x.shape())
        );
        self.check_weights(weights, x.shape())?;
        let elements =
            self.packed(&*self.in_type(x, if dtype.size() < 4 { DType::I32 } else { dtype })?)?;
        let mut bins = least;
        if x.count() > 0 {
            // A negative number is a very large unsigned one, so one pass finds either.
            let (unsigned, bits) =
                if dtype.size() == 8 { (DType::U64, 64) } else { (DType::U32, 32) };
            let all = ReduceOptions::default();
            let greatest = self.reduce(ReduceOp::Max, &elements.reinterpret(unsigned)?, &all)?;
            let greatest = self.read::<u64>(&*self.in_type(&greatest, DType::U64)?)?[0];
            let is_negative = dtype.kind() == Kind::Signed && greatest >> (bits - 1) == 1;
            ensure!(!is_negative, InvalidArgument, "bincount takes no negative numbers");
            bins = bins.max(greatest.saturating_add(1) as usize);
        }
        Binned { elements, edges: None, bins }.totals(self, weights)
    }

    /// How many elements of `x` lie between each two of the ascending `edges`, or the sum of their
    /// `weights`, as in [`Queue::bincount`]. A bin includes its lower edge, and the last one both.
    pub fn histogram(
        &self,
        x: &Tensor,
        edges: &Tensor,
        weights: Option<&Tensor>,
    ) -> Result<Tensor> {
        self.check_weights(weights, x.shape())?;
        Binned::of_floats(self, x, edges)?.totals(self, weights)
    }

    /// As [`Queue::histogram`] for a matrix of `points`, with a vector of `edges` for each of its
    /// columns. The result has a dimension for each.
    pub fn histogram_nd(
        &self,
        points: &Tensor,
        edges: &[&Tensor],
        weights: Option<&Tensor>,
    ) -> Result<Tensor> {
        ensure!(
            points.ndim() == 2 && points.shape()[1] == edges.len() && !edges.is_empty(),
            Shape,
            "points of shape {} are no matrix with a column for each of {} vectors of edges",
            tuple(points.shape()),
            edges.len()
        );
        self.check_weights(weights, &points.shape()[..1])?;
        let shape =
            checked_shape(&Vec::from_iter(edges.iter().map(|each| each.count().max(1) - 1)))?;
        let mut indices = Vec::new();
        for (column, edges) in points.unstack(1)?.iter().zip(edges) {
            indices.push(Binned::of_floats(self, column, edges)?.indices(self)?);
        }
        let elements = self.row_major_places(&Vec::from_iter(&indices), &shape)?;
        Binned { elements, edges: None, bins: shape.iter().product() }
            .totals(self, weights)?
            .reshape(&shape)
    }

    /// The edges of `bins` even bins, in the float type of `x` or the default one. They span the two
    /// numbers of `range`. If that is empty they span the elements, for which it waits once.
    pub fn histogram_edges(&self, x: &Tensor, bins: usize, range: &[f64]) -> Result<Tensor> {
        self.check_owns("x", x)?;
        ensure!(x.dtype().parts() == 1, Type, "histogram is not defined for {}", x.dtype());
        ensure!(bins > 0, InvalidArgument, "a histogram needs at least one bin");
        let dtype = if x.dtype().kind() == Kind::Float {
            x.dtype()
        } else {
            self.context().default_float()
        };
        // It refuses a size that the device has no room for, before the host needs as much.
        self.empty(dtype, &[bins.saturating_add(1)])?;
        let [low, high] = match *range {
            [low, high] => [low, high],
            [] if x.count() == 0 => [0.0, 1.0],
            [] => self.extremes(x, dtype.computed())?,
            _ => {
                return Err(error!(InvalidArgument, "a range is two numbers, not {}", range.len()));
            }
        };
        ensure!(
            low <= high && (high - low).is_finite(),
            InvalidArgument,
            "the range of a histogram must be finite and ascend, and this is from {low} to {high}"
        );
        let margin = if low == high { 0.5 } else { 0.0 };
        let is_single = range.is_empty() && dtype != DType::F64;
        self.upload_floats(
            &Vec::from_iter(even_edges(low - margin, high + margin, bins, is_single)),
            dtype,
        )
    }

    /// The least and the greatest element, as the f32 or f64 `dtype` holds them.
    fn extremes(&self, x: &Tensor, dtype: DType) -> Result<[f64; 2]> {
        let both = self.least_and_greatest(x, dtype)?;
        let both = match dtype {
            DType::F64 => self.read::<f64>(&both)?,
            _ => self.read::<f32>(&both)?.into_iter().map(f64::from).collect(),
        };
        Ok([both[0], both[1]])
    }

    fn check_weights(&self, weights: Option<&Tensor>, shape: &[usize]) -> Result<()> {
        let Some(weights) = weights else { return Ok(()) };
        self.check_owns("weights", weights)?;
        let own = weights.shape();
        ensure!(
            own == shape,
            Shape,
            "weights has shape {}, and must have {}",
            tuple(own),
            tuple(shape)
        );
        Ok(())
    }
}
