//! A module as C source, for linking into a program.

pub fn parse_name(name: &str) -> Result<String, &'static str> {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_name = is_word && name.starts_with(|c: char| !c.is_ascii_digit());
    is_name.then(|| name.into()).ok_or("it must be a C identifier")
}

/// It compiles as C++ too, with the same linkage.
pub fn c_source(name: &str, module: &[u8]) -> String {
    let row = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte},")).collect::<String>() + "\n";
    format!(
        "/* A Galileo module, from `galileo compile --embed`. */\n\
         #include <stddef.h>\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\
         extern const unsigned char {name}[];\n\
         extern const size_t {name}_size;\n\
         const unsigned char {name}[] = {{\n{}}};\n\
         const size_t {name}_size = sizeof {name};\n\
         #ifdef __cplusplus\n}}\n#endif\n",
        module.chunks(24).map(row).collect::<String>()
    )
}
