//! How each kind of argument looks in C, Rust and C++. In each template, `$` is its name.

pub struct Kind {
    name: &'static str,
    /// Its C parameters, as Rust declares them.
    pub c: &'static str,
    /// The expression that checks those and gives its Rust value.
    pub rust: &'static str,
    /// How the Rust method takes that value.
    pub rust_call: &'static str,
    /// That value as a `galileo::Operand`, if it can name a context.
    pub operand: Option<&'static str>,
    /// Its C++ parameters. A default belongs to the last.
    pub cpp: &'static str,
    /// A C++ statement that must come before the call.
    pub cpp_check: &'static str,
    /// What C++ passes for the C parameters.
    pub cpp_call: &'static str,
}

const PLAIN: Kind = Kind {
    name: "",
    c: "$: i64",
    rust: "$",
    rust_call: "$",
    operand: None,
    cpp: "std::int64_t $",
    cpp_check: "",
    cpp_call: "$",
};

const HANDLE: Kind = Kind { c: "$: *const galileo_tensor", cpp_call: "$.get()", ..PLAIN };

const INTEGERS: Kind = Kind {
    c: "$_count: usize, $: *const i64",
    cpp: "const Shape &$",
    cpp_call: "$.size(), detail::data($)",
    ..PLAIN
};

/// One of the constants of a C typedef, which are the numbers of a Rust enum.
macro_rules! constant {
    ($name:literal, $c:literal, $rust:literal) => {
        Kind {
            name: $name,
            c: concat!("$: ", $c),
            rust: concat!("known(\"$\", $, galileo::", $rust, "::from_repr)?"),
            cpp: concat!($c, " $"),
            ..PLAIN
        }
    };
}

const KINDS: &[Kind] = &[
    Kind {
        name: "tensor",
        rust: r#"tensor("$", $)?"#,
        operand: Some("$.into()"),
        cpp: "const Tensor &$",
        ..HANDLE
    },
    Kind {
        name: "operand",
        rust: r#"operand("$", $)?"#,
        operand: Some("$"),
        cpp: "const Operand &$",
        ..HANDLE
    },
    // An operand that leaves naming the context to the other arguments.
    Kind { name: "parameter", rust: r#"operand("$", $)?"#, cpp: "const Operand &$", ..HANDLE },
    Kind {
        name: "optional_operand",
        rust: r#"operand("$", $).ok()"#,
        cpp: "const Operand &$",
        ..HANDLE
    },
    Kind {
        name: "optional_tensor",
        rust: r#"(!$.is_null()).then(|| tensor("$", $)).transpose()?"#,
        cpp: "const std::optional<Tensor> &$",
        cpp_call: "$ ? $->get() : nullptr",
        ..HANDLE
    },
    Kind {
        name: "tensors",
        c: "count: usize, $: *const *mut galileo_tensor",
        rust: "list(count, $)?",
        rust_call: "&$",
        operand: Some("$[0].into()"),
        cpp: "const std::vector<Tensor> &$",
        cpp_call: "$.size(), detail::handles($).data()",
        ..PLAIN
    },
    Kind {
        name: "fft_plan",
        c: "$: *const galileo_fft_plan",
        rust: r#"&required("$", $)?.0"#,
        cpp: "const FftPlan &$",
        ..HANDLE
    },
    Kind {
        name: "operands",
        c: "count: usize, $: *const *mut galileo_tensor",
        rust: r#"random::operands("$", count, $)?"#,
        rust_call: "&$",
        cpp: "const std::vector<Operand> &$",
        cpp_call: "$.size(), detail::handles($).data()",
        ..PLAIN
    },
    Kind {
        name: "generator",
        c: "$: *mut galileo_generator",
        rust: r#"random::generator("$", $)?"#,
        cpp: "Generator &$",
        cpp_call: "&$",
        ..PLAIN
    },
    constant!("distribution", "galileo_distribution", "Distribution"),
    Kind { name: "int", rust: "$ as isize", ..PLAIN },
    Kind { name: "position", rust: "Some($ as isize)", ..PLAIN },
    Kind { name: "axis_or_flat", rust: "($ != GALILEO_AXIS_FLAT).then_some($ as isize)", ..PLAIN },
    Kind { name: "size", rust: r#"arguments::size("$", $)?"#, ..PLAIN },
    Kind { name: "float", c: "$: f64", cpp: "double $", ..PLAIN },
    Kind { name: "flag", c: "$: i32", rust: r#"flag("$", $)?"#, cpp: "bool $", ..PLAIN },
    Kind {
        name: "text",
        c: "$: *const std::ffi::c_char",
        rust: r#"arguments::text("$", $)?"#,
        cpp: "const std::string &$",
        cpp_call: "$.c_str()",
        ..PLAIN
    },
    Kind {
        name: "scalar",
        c: "$: galileo_scalar",
        rust: r#"$.get("$.kind")?"#,
        cpp: "const Scalar &$",
        ..PLAIN
    },
    Kind {
        name: "optional_scalar",
        c: "$: *const galileo_scalar",
        rust: r#"$.as_ref().map(|given| given.get("$->kind")).transpose()?"#,
        cpp: "const std::optional<Scalar> &$",
        cpp_call: "$ ? &*$ : nullptr",
        ..PLAIN
    },
    Kind {
        name: "optional_dtype",
        c: "$: galileo_dtype",
        rust: "optional_dtype($)?",
        cpp: "galileo_dtype $",
        ..PLAIN
    },
    constant!("dtype", "galileo_dtype", "DType"),
    constant!("unary_op", "galileo_unary_op", "UnaryOp"),
    constant!("binary_op", "galileo_binary_op", "BinaryOp"),
    constant!("reduce_op", "galileo_reduce_op", "ReduceOp"),
    constant!("cumulative_op", "galileo_cumulative_op", "CumulativeOp"),
    constant!("convolve_mode", "galileo_convolve_mode", "ConvolveMode"),
    constant!("window_kind", "galileo_window_kind", "WindowKind"),
    constant!("fft_kind", "galileo_fft_kind", "FftKind"),
    constant!("matrix_norm", "galileo_matrix_norm_kind", "MatrixNorm"),
    constant!("sort_order", "galileo_sort_order", "SortOrder"),
    constant!("search_side", "galileo_search_side", "SearchSide"),
    constant!("quantile_method", "galileo_quantile_method", "QuantileMethod"),
    Kind {
        name: "floats",
        c: "$_count: usize, $: *const f64",
        rust: r#"arguments::floats("$", $, $_count)?"#,
        cpp: "const std::vector<double> &$",
        cpp_call: "$.size(), $.data()",
        ..PLAIN
    },
    Kind { name: "axes", rust: r#"per_dimension("$", $_count, $)?"#, ..INTEGERS },
    Kind { name: "sizes", rust: r#"sizes("$", $_count, $)?"#, ..INTEGERS },
    // -1 has the bits of `Tensor::REST`.
    Kind {
        name: "open_shape",
        rust: r#"bytemuck::cast_slice(per_dimension("$", $_count, $)?)"#,
        ..INTEGERS
    },
    Kind {
        name: "optional_axes",
        rust: r#"optional_axes("$", $_count, $)?"#,
        cpp: "const Axes &$",
        cpp_call: "$.size(), $.data()",
        ..INTEGERS
    },
    // The same in C, for a released C++ function that takes a list.
    Kind { name: "nullable_axes", rust: r#"optional_axes("$", $_count, $)?"#, ..INTEGERS },
    Kind {
        name: "shifts",
        c: "count: usize, $: *const i64, axes: *const i64",
        rust: r#"(per_dimension("$", count, $)?, optional_axes("axes", count, axes)?)"#,
        rust_call: "$.0, $.1",
        cpp: "const Shape &$, const Axes &axes",
        cpp_check: r#"detail::check_size("axes", axes, $.size());"#,
        cpp_call: "$.size(), detail::data($), axes.data()",
        ..PLAIN
    },
    Kind {
        name: "paired_axes",
        c: "axis_count: usize, a_$: *const i64, b_$: *const i64",
        rust: r#"[per_dimension("a_$", axis_count, a_$)?, per_dimension("b_$", axis_count, b_$)?]"#,
        cpp: "const Shape &a_$, const Shape &b_$",
        cpp_check: r#"detail::check_size("b_$", b_$, a_$.size());"#,
        cpp_call: "a_$.size(), detail::data(a_$), detail::data(b_$)",
        ..PLAIN
    },
    // One pair for each dimension of the tensor `x`.
    Kind {
        name: "widths",
        c: "before: *const i64, after: *const i64",
        rust: "widths(x, before, after)?",
        rust_call: "&$",
        cpp: "const Shape &before, const Shape &after",
        cpp_check: "detail::check_widths(x, before, after);",
        cpp_call: "before.data(), after.data()",
        ..PLAIN
    },
    Kind {
        name: "subscripts",
        c: "count: usize, $: *const galileo_subscript",
        rust: "subscript::subscripts(count, $)?",
        rust_call: "&$",
        cpp: "const std::vector<Subscript> &$",
        cpp_call: "$.size(), $.data()",
        ..PLAIN
    },
    Kind {
        name: "padding",
        c: "mode: galileo_pad_mode, value: galileo_scalar",
        rust: "padding(mode, value)?",
        cpp: "galileo_pad_mode mode, const Scalar &value",
        cpp_call: "mode, value",
        ..PLAIN
    },
    // A mode, and a pair of values for each dimension of the tensor `x`.
    Kind {
        name: "side_paddings",
        c: "mode: galileo_pad_mode, values: *const galileo_scalar",
        rust: "side_paddings(x, mode, values)?",
        rust_call: "&$",
        cpp: "galileo_pad_mode mode, const std::vector<Scalar> &values",
        cpp_check: r#"detail::check_size("values", Shape(values.size()), 2 * x.ndim());"#,
        cpp_call: "mode, values.data()",
        ..PLAIN
    },
];

pub fn named(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}
