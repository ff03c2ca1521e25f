//! Turns the kernels of a preprocessed program into functions that the runtime can call.
//!
//! Each entry takes a list of addresses, the local memory, its group's number and the number of
//! groups. An address in the list is a pointer argument itself, or that of a struct.

use std::fmt::Write;

/// What the preprocessor puts in place of the word `kernel`.
pub(super) const MARKER: &str = "galileo_kernel_marker";

const PLACE: &str = "size_t galileo_group, size_t galileo_groups";

/// The expression that an entry passes for the declared `parameter`.
fn argument(index: usize, parameter: &str) -> String {
    let words: Vec<_> = parameter.split_whitespace().collect();
    match words[0] {
        "local" => "galileo_local".into(),
        "global" => format!("galileo_arguments[{index}]"),
        name => format!("*(global const {name} *)galileo_arguments[{index}]"),
    }
}

/// `text` with an entry for each kernel, and the function `symbol`, which gives the entry of
/// `names[i]` for each `i`.
pub(super) fn add(text: &str, symbol: &str, names: &[String]) -> String {
    // Many programs have the same tables, and all are linked into one library.
    let text = text.replace("\nconstant ", "\nstatic constant ");
    let mut pieces = text.split(MARKER);
    let (mut program, mut entries) = (pieces.next().unwrap_or_default().to_owned(), String::new());
    for piece in pieces {
        let signature = piece.split_once("void ").and_then(|(_, rest)| rest.split_once('('));
        let (name, rest) = signature.expect("a kernel returns void");
        let (parameters, _) = rest.split_once(')').expect("its parameters end");
        let arguments: Vec<_> =
            parameters.split(',').enumerate().map(|(i, text)| argument(i, text)).collect();
        // If it were inlined, its arithmetic could move across the changes of mode.
        program += &format!("static __attribute__((noinline)) void {name}({PLACE}, {rest}");
        let _ = writeln!(
            entries,
            "static void {name}_entry(global void *const *galileo_arguments,
                                      local void *galileo_local, {PLACE}) {{
                const ulong mode = galileo_enter();
                {name}(galileo_group, galileo_groups, {});
                galileo_leave(mode);
            }}",
            arguments.join(", ")
        );
    }
    let case = |(i, name)| format!("case {i}: return (size_t)&{name}_entry;\n");
    let cases: String = names.iter().enumerate().map(case).collect();
    format!(
        "{program}{entries}#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
        __attribute__((visibility(\"hidden\"))) size_t {symbol}(size_t kernel_number) {{
            switch (kernel_number) {{ {cases} }}
            return 0;
        }}\n"
    )
}
