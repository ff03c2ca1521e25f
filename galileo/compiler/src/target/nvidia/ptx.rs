//! Changes to clang's PTX that OpenCL C cannot express.

pub(crate) fn amend(ptx: &str) -> String {
    repair_byte_pairs(&hoist_directives(ptx))
}

/// Moves what follows each "kernel directive" comment in front of its kernel's body. OpenCL C has
/// no way to ask clang for a directive such as a limit on registers.
fn hoist_directives(ptx: &str) -> String {
    let mut pieces = ptx.split("\n{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for body in pieces {
        for (_, directive) in
            body.lines().filter_map(|line| line.split_once("// kernel directive:"))
        {
            text += &format!("\n{directive}");
        }
        text += &format!("\n{{{body}");
    }
    text
}

/// clang 19 loads a `char2` or `uchar2` parameter as one word, and then takes each half of that
/// word for a lane. This puts each byte in its half.
fn repair_byte_pairs(ptx: &str) -> String {
    fn declared(line: &str) -> Option<&str> {
        line.trim().strip_prefix(".param .align 2 .b8 ")?.trim_end_matches(',').strip_suffix("[2]")
    }
    let pairs: Vec<_> = ptx.lines().filter_map(declared).collect();
    let repaired = |line: &str| {
        let operands = line.trim().strip_prefix("ld.param.u32")?.strip_suffix("];")?;
        let (word, name) =
            operands.trim().split_once(", [").filter(|(_, name)| pairs.contains(name))?;
        Some(format!(
            "\t{{ .reg .b16 low, high; ld.param.v2.u8 {{low, high}}, [{name}]; \
             mov.b32 {word}, {{low, high}}; }}\n"
        ))
    };
    ptx.split_inclusive('\n').map(|line| repaired(line).unwrap_or_else(|| line.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_goes_before_the_body_of_its_own_kernel() {
        let ptx = ".entry a()\n{\n}\n.entry b()\n{\n\t// kernel directive: .maxnreg 64\n}";
        assert!(amend(ptx).starts_with(".entry a()\n{\n}\n.entry b()\n .maxnreg 64\n{"));
    }

    #[test]
    fn only_a_parameter_of_two_bytes_is_loaded_by_bytes() {
        let ptx = "\t.param .align 2 .b8 a[2],\n\t.param .align 2 .b8 b[4]\n\
                   \tld.param.u32 \t%r1, [a];\n\tld.param.u32 \t%r2, [b];\n";
        let end = "[a]; mov.b32 %r1, {low, high}; }\n\tld.param.u32 \t%r2, [b];\n";
        assert!(amend(ptx).ends_with(end));
    }
}
