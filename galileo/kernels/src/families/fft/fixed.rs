//! The GPU kernels that are specialised for one length, and how each shares out its work.

use strum::Display;

use super::banks::{self, Exchange};
use super::factors::balanced;
use crate::source::Source;
use crate::{DType, Features, KernelVariant, Target};

/// Lengths of signals, images and video that get a kernel, apart from the powers of two.
const COMMON: [u16; 30] = [
    96, 100, 192, 200, 320, 360, 384, 400, 480, 500, 640, 720, 768, 800, 960, 1000, 1080, 1200,
    1280, 1440, 1536, 1920, 2000, 2160, 3000, 3072, 3840, 4000, 6000, 10_000,
];

/// What a kernel for one length does. `fft/fixed.cl` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Role {
    Rows,
    Columns,
    Transposing,
    RealForward,
    RealInverse,
    Chirp,
    Cosine,
}

/// A kernel for one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fixed {
    /// What it does.
    pub role: Role,
    /// Complex points in a line.
    pub points: u16,
}

/// How a kernel for one length shares out its work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The radix of each pass.
    pub radices: Vec<usize>,
    /// Work-items for each line.
    pub team: usize,
    /// Lines in a group.
    pub lines: usize,
    /// What its local memory needs of a target.
    pub requirements: Features,
    /// Whether real and imaginary parts pass through local memory one after the other.
    is_split: bool,
    /// The most cells that a line may have.
    room: usize,
}

impl Fixed {
    /// Every one that some GPU has.
    pub fn all() -> impl Iterator<Item = Self> {
        let powers = [
            (Role::Rows, 1..=14),
            (Role::Columns, 1..=12),
            (Role::Transposing, 5..=11),
            (Role::RealForward, 3..=14),
            (Role::RealInverse, 3..=14),
            (Role::Chirp, 5..=14),
            (Role::Cosine, 4..=12),
        ];
        let powers = powers
            .into_iter()
            .flat_map(|(role, bits)| bits.map(move |bit| Self { role, points: 1 << bit }));
        powers.chain(COMMON.map(|points| Self { role: Role::Rows, points }))
    }

    fn reads_columns(self) -> bool {
        matches!(self.role, Role::Columns | Role::Transposing)
    }

    fn radices(self, dtype: DType) -> Vec<usize> {
        let (points, is_single) = (self.points as usize, dtype == DType::Complex64);
        let largest = match points {
            _ if !points.is_power_of_two() => 20,
            8192.. if is_single => 32,
            512 if is_single && self.reads_columns() => 32,
            // Short rows need large teams, whose accesses fill sectors of memory.
            _ if self.reads_columns() => 16,
            ..=8 => 2,
            16 | 32 => 4,
            64 => 8,
            _ => 16,
        };
        balanced(points, largest)
    }

    /// Its shape, if `target` can run it.
    pub fn shape_on(self, dtype: DType, target: &Target) -> Option<Shape> {
        let shape = self.shape(dtype, target.kernel_variant)?;
        target.has(shape.requirements).then_some(shape)
    }

    /// Its shape, if GPUs of `kernel_variant` can run it.
    pub fn shape(self, dtype: DType, kernel_variant: KernelVariant) -> Option<Shape> {
        let target = Target::baseline(kernel_variant);
        if target.is_cpu() {
            return None;
        }
        let Target { max_group, local_bytes: usual, large_local_bytes: most, .. } = target;
        let (points, size, radices) = (self.points as usize, dtype.size(), self.radices(dtype));
        let work = |team: usize| {
            radices.iter().map(|&r| points_per_thread(points, team, r) * team).sum::<usize>()
        };
        let teams = radices.iter().map(|radix| points / radix);
        let team = teams.min_by_key(|&team| (work(team), team))?;

        let lines = if self.reads_columns() {
            // Neighbouring lines fill a cache line, or at least a sector if they are long.
            let fitting = |bytes: usize| bytes / (points * size);
            let bytes = (fitting(64 << 10) * size).clamp(64, 128).min(fitting(128 << 10) * size);
            (bytes / size).max(128 / team).min(max_group / team)
        } else {
            let idle = |lines: usize| {
                (lines * team).next_multiple_of(target.subgroup_width) * 1000 / (lines * team)
            };
            (target.group().min(128).div_ceil(team)..=(target.group() / team).max(1))
                .min_by_key(|&lines| idle(lines))?
        };
        let needed = |is_split: bool| lines * (points + points / 16) * (size >> u8::from(is_split));
        // Splitting leaves more of the first-level cache, but costs a real transform more.
        let stays_whole = self.role == Role::RealForward && dtype == DType::Complex64;
        let is_split =
            self.role != Role::Cosine && needed(false) > if stays_whole { most } else { usual };
        let needs_large_local = needed(is_split) > usual;
        let fits = needed(is_split) <= most
            && (1..=max_group).contains(&(lines * team))
            && lines * points * size <= 128 << 10
            && (!self.reads_columns() || lines * size >= 32);
        let cells = if needs_large_local { most } else { usual }
            / lines.max(1)
            / (size >> u8::from(is_split));
        let room = cells.min(points + (points / 8).max(24));
        let requirements = Features::LARGE_LOCAL.when(needs_large_local);
        fits.then_some(Shape { radices, team, lines, requirements, is_split, room })
    }

    pub(super) fn instantiate(
        self,
        source: &mut Source,
        name: &str,
        dtype: DType,
        kernel_variant: KernelVariant,
    ) {
        let shape =
            self.shape(dtype, kernel_variant).expect("only kernels with a shape are compiled");
        let Shape { ref radices, team, lines, is_split, .. } = shape;
        let points = self.points as usize;
        let most_points =
            radices.iter().map(|&radix| points_per_thread(points, team, radix)).max().unwrap_or(1);
        let exchanges: Vec<_> = (1..radices.len())
            .map(|next| Exchange {
                points,
                span: radices[..next - 1].iter().product(),
                radix: radices[next - 1],
                next_radix: radices[next],
                writes_columns: self.reads_columns(),
                reads_columns: self.reads_columns()
                    && (self.role == Role::Columns || next + 1 < radices.len()),
            })
            .collect();
        let cell_bytes = dtype.size() >> u8::from(is_split);
        let (pitch, paddings) =
            banks::lay_out(&exchanges, points, team, lines, cell_bytes, shape.room);

        source.define(&[
            ("POINTS", &points),
            ("TEAM", &team),
            ("LINES", &lines),
            ("POINTS_PER_THREAD", &most_points),
            ("PITCH", &pitch),
            ("IS_SPLIT", &u8::from(is_split)),
        ]);
        let mut calls = Vec::new();
        for (i, radix) in radices.iter().enumerate() {
            let padding = paddings.get(i).copied().unwrap_or_default();
            source.instantiate(
                "fft/cl/fixed_pass.cl",
                &[
                    ("PASS", &format!("pass_{i}")),
                    ("RADIX", radix),
                    ("SPAN", &radices[..i].iter().product::<usize>()),
                    ("NEXT_RADIX", radices.get(i + 1).unwrap_or(&0)),
                    ("PERIOD", &padding.period),
                    ("PAD", &padding.cells),
                ],
            );
            // A transposing kernel changes its thread coordinates in its last exchange.
            let coordinate = |pass: usize| if pass + 1 < radices.len() { "first" } else { "last" };
            calls.push(format!(
                "pass_{i}(v, cells, {}, {}, table)",
                coordinate(i),
                coordinate(i + 1)
            ));
        }

        // The points and as many registers again, unless the group could then not run at all.
        let group = (lines * team).next_multiple_of(128);
        let extra =
            if matches!(self.role, Role::Chirp | Role::RealInverse | Role::Cosine) && group < 256 {
                5
            } else {
                4
            };
        let available = (Target::baseline(kernel_variant).vector_registers / group) & !7;
        let registers =
            ((most_points * dtype.size() / 2).clamp(64, 128) * extra / 4).min(available);
        for role in
            ["rows", "columns", "transposing", "real_forward", "real_inverse", "chirp", "cosine"]
        {
            let flag = u8::from(self.role.to_string() == role);
            source.define(&[(&format!("IS_{}", role.to_uppercase()), &flag)]);
        }
        source.instantiate(
            "fft/cl/fixed.cl",
            &[
                ("NAME", &name),
                ("REGISTERS", &registers),
                ("FIRST_RADIX", &radices[0]),
                ("LAST_RADIX", &radices[radices.len() - 1]),
                ("PASSES", &calls.join(", ")),
            ],
        );
    }
}

/// The points that each of a team holds in a pass of `radix`.
fn points_per_thread(points: usize, team: usize, radix: usize) -> usize {
    (points / radix).div_ceil(team) * radix
}
