//! The C++ functions. The output of an `_into` form follows the arguments that have no default.

use super::{Argument, Form, Op, commented};

const WIDTH: usize = 100;

/// `opening`, then the comma-separated `items` on as few lines as fit, then `closing`.
fn wrapped(opening: &str, items: &[String], closing: &str) -> String {
    let items: Vec<_> = items.iter().flat_map(|item| item.split(", ")).collect();
    let (mut text, mut column) = (opening.to_owned(), opening.len());
    for (i, item) in items.iter().enumerate() {
        let end = if i + 1 == items.len() { closing.len() } else { 1 };
        if i > 0 && column + 2 + item.len() + end > WIDTH {
            text += &format!(",\n{:1$}", "", opening.len());
            column = opening.len();
        } else if i > 0 {
            text += ", ";
            column += 2;
        }
        text += item;
        column += item.len();
    }
    text + closing + "\n"
}

fn parameter(argument: &Argument) -> String {
    let default = argument.default.as_ref().map(|value| format!(" = {value}"));
    argument.fill(argument.kind.cpp) + &default.unwrap_or_default()
}

fn parameters(op: &Op, form: Form) -> Vec<String> {
    let arguments = &op.arguments.0;
    let mut all: Vec<_> = arguments.iter().map(parameter).collect();
    if matches!(form, Form::Into | Form::Write) {
        let place = arguments.iter().take_while(|each| each.default.is_none()).count();
        all.insert(place, "const Tensor &out".into());
    }
    let options = op.own_options().map(|name| {
        format!("const {}{}Options &options = {{}}", name[..1].to_uppercase(), &name[1..])
    });
    if op.needs_queue(form) {
        all.insert(0, "const Queue &queue".into());
        all.extend(options);
    } else if form != Form::View {
        let mut last = [options, Some("const Queue &queue = {}".into())];
        last.rotate_left(op.cpp_options_last.into());
        all.extend(last.into_iter().flatten());
    }
    all
}

fn function(op: &Op, form: Form) -> String {
    let (is_view, name) = (form == Form::View, op.function(form));
    let indent = if is_view { "    " } else { "" };
    let (opening, closing) = match form {
        Form::View => (format!("{indent}Tensor {}(", op.name), ") const {"),
        Form::New => match op.outputs {
            Some(count) => (format!("inline std::array<Tensor, {count}> {name}("), ") {"),
            None => (format!("inline Tensor {name}("), ") {"),
        },
        Form::List => (format!("inline std::vector<Tensor> {name}("), ") {"),
        Form::Into | Form::Write => (format!("inline void {name}("), ") {"),
    };
    let summary = if form == Form::Into { "" } else { &op.doc };
    let mut text = commented(&format!("{indent}//"), summary);
    text += &wrapped(&opening, &parameters(op, form), closing);

    let mut passed = vec![if is_view { "get()" } else { "queue.get()" }.to_owned()];
    for each in &op.arguments.0 {
        if !each.kind.cpp_check.is_empty() {
            text += &format!("{indent}    {}\n", each.fill(each.kind.cpp_check));
        }
        passed.push(each.fill(each.kind.cpp_call));
    }
    if op.own_options().is_some() {
        text += "    const auto c_options = options.to_c();\n";
        passed.push("&c_options".into());
    } else if op.c_options(form).is_some() {
        passed.push("nullptr".into());
    }
    let (opening, closing) = match form {
        Form::Into | Form::Write => {
            passed.push("out.get()".into());
            (format!("    check(galileo_{name}("), "));")
        }
        Form::List => {
            let count = op.arguments.0[0].fill("$.size()");
            passed.splice(0..0, [count, format!("galileo_{name}")]);
            ("    return detail::make_each(".into(), ");")
        }
        Form::New | Form::View => {
            passed.insert(0, format!("galileo_{name}"));
            let maker = op.outputs.map_or("make<Tensor>".into(), |n| format!("make_array<{n}>"));
            (format!("{indent}    return detail::{maker}("), ");")
        }
    };
    text + &wrapped(&opening, &passed, closing) + indent + "}\n"
}

fn each_function(ops: &[Op], are_views: bool) -> String {
    let forms = |op: &Op| op.forms().iter().map(|&form| function(op, form)).collect::<String>();
    let chosen = ops.iter().filter(|op| op.forms().contains(&Form::View) == are_views);
    chosen.map(|op| "\n".to_owned() + &forms(op)).collect()
}

const NOTICE: &str = "Generated from galileo-capi/ops by `make generate`.";

/// The header of the ops. `release` names the inline namespace.
pub fn functions(ops: &[Op], release: &str) -> String {
    format!(
        "// One function for each op of galileo.h. Part of galileo.hpp.\n// {NOTICE}\n\
         #ifndef GALILEO_CALLS_HPP\n#define GALILEO_CALLS_HPP\n\n#include \"arguments.hpp\"\n\n\
         namespace galileo {{\ninline namespace {release} {{\n{}\n}} // namespace {release}\n\
         }} // namespace galileo\n\n#endif\n",
        each_function(ops, false)
    )
}

/// The members of `Tensor` that give views.
pub fn views(ops: &[Op]) -> String {
    format!(
        "    // The views of a Tensor, which tensor.hpp includes in that class.\n    // {NOTICE}\n{}",
        each_function(ops, true)
    )
}
