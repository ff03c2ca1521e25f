//! Chooses the kernels for a batch of matrix products. Pure: no device is involved.

use galileo_kernels::families::matmul::{
    CpuTile, GpuTile, Packing, SQUARE, SQUARE_GROUP, Stage, Strides,
};
use galileo_kernels::{DType, Style};

use crate::runtime::Grid;

/// About how many times longer the GPU's direct kernel takes for a multiply-add than the tiled one.
const GPU_DIRECT_SLOWDOWN: usize = 6;

/// Below this many multiply-adds, two more launches cost a CPU more than packing saves.
const CPU_PACKING_THRESHOLD: usize = 1 << 16;

/// Packing may not take more than this many times the inputs' elements.
const MAX_PADDING: usize = 4;

/// `batch` products of an `m` x `k` and a `k` x `n` matrix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Problem {
    pub dtype: DType,
    pub batch: usize,
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub a: Strides,
    pub b: Strides,
    pub c: Strides,
}

#[derive(Debug)]
pub(super) struct Launch {
    pub grid: Grid,
    /// The last argument of a CPU kernel: how many pieces its work-items share out.
    pub cpu_pieces: Option<i64>,
}

impl Launch {
    fn on_cpu(pieces: usize, cores: usize) -> Self {
        Self { grid: Grid::on_cpu(pieces, cores), cpu_pieces: Some(pieces as i64) }
    }

    fn on_gpu(groups: usize, group_size: usize) -> Self {
        Self { grid: Grid { groups, group_size }, cpu_pieces: None }
    }
}

/// The copy of one input into a workspace of `elements`.
#[derive(Debug)]
pub(super) struct Pack {
    pub packing: Packing,
    pub elements: usize,
    pub launch: Launch,
}

#[derive(Debug)]
pub(super) struct Plan {
    /// What the last kernel computes, with the strides of the packed inputs.
    pub problem: Problem,
    /// Whether that is the transposed product, with the inputs swapped.
    pub is_transposed: bool,
    pub packs: [Option<Pack>; 2],
    pub stage: Stage,
    /// The rows and columns of C in one piece of the work.
    pub block: [usize; 2],
    pub launch: Launch,
}

impl Problem {
    /// `C' = B' A'`
    fn transposed(self) -> Self {
        let c = Strides { across: self.c.along, along: self.c.across, ..self.c };
        Self { m: self.n, n: self.m, a: self.b, b: self.a, c, ..self }
    }

    fn blocks(&self, [rows, columns]: [usize; 2]) -> usize {
        self.batch * self.m.div_ceil(rows) * self.n.div_ceil(columns)
    }

    /// Plans to pad input `i` to whole `panel`s and to `depth`, and points the problem at the
    /// result. `launch` gets the number of matrices and the padded width.
    fn pack(
        &mut self,
        i: usize,
        panel: usize,
        depth: usize,
        launch: impl Fn(usize, usize) -> Launch,
    ) -> Pack {
        let (input, width) = if i == 0 { (&mut self.a, self.m) } else { (&mut self.b, self.n) };
        let padded = width.next_multiple_of(panel);
        let packing = Packing {
            width: width as i64,
            depth: self.k as i64,
            padded_width: padded as i64,
            padded_depth: depth as i64,
            from: *input,
            panel: panel as i64,
        };
        // An input that the whole batch shares is packed once.
        let (matrices, batch) =
            if input.batch == 0 { (1, 0) } else { (self.batch, padded * depth) };
        *input = Strides { offset: 0, batch: batch as i64, across: 1, along: padded as i64 };
        Pack {
            packing,
            elements: matrices.saturating_mul(padded).saturating_mul(depth),
            launch: launch(matrices, padded),
        }
    }
}

impl Plan {
    pub fn new(problem: Problem, style: Style, cores: usize) -> Self {
        // The kernels write rows of C in vectors, so its rows should be the dense direction.
        let Strides { across, along, .. } = problem.c;
        let is_transposed = problem.m > 1 && (problem.n == 1 || across.abs() < along.abs());
        let problem = if is_transposed { problem.transposed() } else { problem };
        let plan = match style {
            Style::Cpu { vector_bytes } => {
                Self::on_cpu(problem, CpuTile::of(problem.dtype, vector_bytes), cores)
            }
            Style::Gpu | Style::Nvidia => {
                Self::on_gpu(problem, GpuTile::of(problem.dtype, style), cores)
            }
        };
        Self { is_transposed, ..plan }
    }

    fn on_cpu(mut problem: Problem, tile: CpuTile, cores: usize) -> Self {
        let Problem { m, n, k, .. } = problem;
        let is_packed = m >= tile.m / 2
            && (m * n).saturating_mul(k).saturating_mul(problem.batch) >= CPU_PACKING_THRESHOLD
            && m.next_multiple_of(tile.m) + n.next_multiple_of(tile.n) <= MAX_PADDING * (m + n);

        // Rows are cut only as far as the cores need pieces: each cut reads B once more.
        let cuts =
            Grid::on_cpu(usize::MAX, cores).groups.div_ceil(problem.blocks([m, tile.block_n]));
        let block = [m.div_ceil(cuts).next_multiple_of(tile.m), tile.block_n];
        let launch = Launch::on_cpu(problem.blocks(block), cores);

        let packing = |matrices: usize, padded: usize| {
            Launch::on_cpu(
                matrices * padded.div_ceil(tile.pack_width) * k.div_ceil(tile.slab),
                cores,
            )
        };
        let packs = [(0, tile.m), (1, tile.n)]
            .map(|(i, panel)| is_packed.then(|| problem.pack(i, panel, k, packing)));
        let stage = if is_packed { Stage::Packed } else { Stage::Direct };
        Self { problem, is_transposed: false, packs, stage, block, launch }
    }

    fn on_gpu(mut problem: Problem, tile: GpuTile, cores: usize) -> Self {
        let (square, block) = ([SQUARE, SQUARE], [tile.m, tile.n]);
        let cost = |block: [usize; 2]| problem.blocks(block).div_ceil(cores) * block[0] * block[1];
        if problem.k < tile.k || cost(square) * GPU_DIRECT_SLOWDOWN <= cost(block) {
            let launch = Launch::on_gpu(problem.blocks(square), SQUARE_GROUP);
            return Self {
                problem,
                is_transposed: false,
                packs: [None, None],
                stage: Stage::Direct,
                block: square,
                launch,
            };
        }

        let (k, chunk) = (problem.k, 16 / problem.dtype.size() as i64);
        let depth = k.next_multiple_of(tile.k);
        let packing = |matrices: usize, padded: usize| {
            Launch::on_gpu(matrices * (padded / SQUARE) * depth.div_ceil(SQUARE), SQUARE_GROUP)
        };
        let inputs = [(0, problem.a, problem.m, tile.m), (1, problem.b, problem.n, tile.n)];
        let packs = inputs.map(|(i, input, width, panel)| {
            let is_aligned =
                [input.offset, input.batch, input.along].iter().all(|at| at % chunk == 0);
            let is_ready = input.across == 1 && is_aligned && width % panel == 0 && k == depth;
            (!is_ready).then(|| problem.pack(i, panel, depth, packing))
        });
        let launch = Launch::on_gpu(problem.blocks(block), tile.group());
        Self { problem, is_transposed: false, packs, stage: Stage::Packed, block, launch }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CPU: Style = Style::Cpu { vector_bytes: 32 };

    fn row_major(m: usize, n: usize, k: usize) -> Problem {
        let strides = |across: usize, along: usize| Strides {
            offset: 0,
            batch: 0,
            across: across as i64,
            along: along as i64,
        };
        Problem {
            dtype: DType::F32,
            batch: 1,
            m,
            n,
            k,
            a: strides(k, 1),
            b: strides(1, n),
            c: strides(n, 1),
        }
    }

    fn packed_inputs(problem: Problem) -> [bool; 2] {
        Plan::new(problem, Style::Nvidia, 132).packs.map(|pack| pack.is_some())
    }

    #[test]
    fn a_gpu_packs_only_inputs_that_are_not_ready() {
        let square = row_major(4096, 4096, 4096);
        assert_eq!(packed_inputs(square), [true, false]);
        assert_eq!(packed_inputs(Problem { a: square.b, ..square }), [false, false]);
        assert_eq!(
            packed_inputs(Problem { b: Strides { offset: 1, ..square.b }, ..square }),
            [true, true]
        );
        assert_eq!(packed_inputs(row_major(4096, 4096, 4095)), [true, true]);
    }

    #[test]
    fn thin_problems_are_never_padded() {
        for style in [CPU, Style::Gpu, Style::Nvidia] {
            for (m, n, k) in [(1, 1, 1 << 30), (3, 2, 1 << 28), (5, 7, 0), (4096, 4096, 0)] {
                assert_eq!(Plan::new(row_major(m, n, k), style, 64).stage, Stage::Direct);
            }
        }
    }

    #[test]
    fn a_column_major_output_runs_as_the_transposed_product() {
        let problem = row_major(300, 200, 100);
        let plan = Plan::new(
            Problem { c: Strides { across: 1, along: 300, ..problem.c }, ..problem },
            CPU,
            2,
        );
        assert!(plan.is_transposed);
        assert_eq!((plan.problem.m, plan.problem.c.along), (200, 1));
    }
}
