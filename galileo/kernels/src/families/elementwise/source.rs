//! Puts the source of each elementwise program together.

use strum::IntoEnumIterator;

use super::{
    CPU_TILE_BYTES, Category, Function, GPU_PACKETS, Group, Skeleton, has_sequences, lanes, maps,
};
use crate::source::Source;
use crate::{DType, Features, Kind, OpRow, Target};

impl Function {
    /// The `case` that gives the bits of its result.
    fn case(self, dtype: DType) -> String {
        let encoded = |formula| format!("encode_{}({formula})", self.result_type(dtype));
        let bits = match (self, self.row()) {
            (_, Some(OpRow { bits: Some(formula), .. })) if dtype.kind() == Kind::Float => {
                (*formula).into()
            }
            (_, Some(row)) => encoded(row.formula(dtype).expect("it exists for this type")),
            (Self::Where, _) => "choose(a_bits, b_bits, c_bits)".into(),
            (Self::Rescale, _) => encoded("(a - b) * c"),
            _ => "a_bits".into(),
        };
        format!("case {}: return {bits}; ", self.number())
    }
}

/// The list that `cast.cl` expands into one case for each source type. The host casts a complex
/// number to a real one through a view of its real part.
fn cast_sources(to: DType, fp64: bool) -> String {
    let entry = |from: DType| {
        let (number, bytes, part) = (from as i32, from.size(), from.computed().facts().cl_part);
        format!("X({number}, {from}, {bytes}, {part}, {}) ", from.parts())
    };
    DType::iter()
        .filter(|from| {
            (from.parts() <= to.parts() || to == DType::Bool) && (fp64 || !from.needs_fp64())
        })
        .map(entry)
        .collect()
}

pub(super) fn source(group: Group, dtype: DType, target: &Target) -> Source {
    let (category, is_cpu, fp64) = (group.0, target.is_cpu(), target.has(Features::FP64));
    let instances = maps(group, dtype, target);
    let computed = match (category, dtype) {
        (Category::Copy, DType::Complex128) => DType::U64,
        _ => dtype.computed(),
    };
    let mut source = Source::of_packets(
        target,
        dtype,
        computed,
        lanes(instances[0].1[0], dtype, target.kernel_variant),
    );
    source.define(&[
        ("GROUP", &target.group()),
        ("PACKETS_PER_THREAD", &GPU_PACKETS),
        ("TILE_BYTES", &CPU_TILE_BYTES),
        ("ONLY_MOVES", &u8::from(category == Category::Copy)),
        ("IS_CAST", &u8::from(category == Category::Cast)),
    ]);
    match category {
        Category::Copy => source.include("elementwise/cl/join.cl"),
        Category::Cast => {
            source.define(&[
                ("HAS_FP64", &u8::from(fp64)),
                ("SOURCES(X)", &cast_sources(dtype, fp64)),
            ]);
            if has_sequences(dtype) {
                source.include("elementwise/cl/sequence.cl");
            }
        }
        Category::Unary | Category::Binary => source.include("math/all.cl"),
    }

    for (skeleton, functions) in instances {
        let headers = functions.iter().filter_map(|function| function.row()?.header);
        headers.for_each(|header| source.include(header));
        let a_bytes = match functions[0] {
            Function::Where => "1".into(),
            Function::Cast | Function::Rescale => "mixed".into(),
            _ => dtype.size().to_string(),
        };
        let template = match skeleton {
            Skeleton::Strided if is_cpu => "elementwise/cl/cpu.cl",
            Skeleton::Strided => "elementwise/cl/gpu.cl",
            Skeleton::Flat => "elementwise/cl/flat.cl",
        };
        source.instantiate(
            template,
            &[
                ("NAME", &functions[0].kernel_name(dtype, skeleton)),
                ("ARITY", &functions[0].arity()),
                ("A_BYTES", &a_bytes),
                ("OUT_BYTES", &functions[0].result_type(dtype).size()),
                (
                    "CASES",
                    &functions.iter().map(|function| function.case(dtype)).collect::<String>(),
                ),
            ],
        );
    }
    source
}
