//! Each argument struct has the same layout in Rust and in OpenCL C, as clang sees it.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use galileo_kernels::arguments::Layout;
use galileo_kernels::module::{ViewLayout, prelude};
use galileo_kernels::target::samples::PORTABLE_GPU;
use galileo_kernels::{KernelVariant, Program};

mod sources;

/// clang's errors for `source`, with assertions after it that its structs have `layouts`.
fn check(source: &str, layouts: &[Layout]) -> Result<(), String> {
    let mut text = source.to_owned();
    for Layout { name, bytes, fields } in layouts {
        text += &format!("_Static_assert(sizeof({name}) == {bytes}, \"size of {name}\");\n");
        for (field, offset, bytes) in *fields {
            text += &format!(
                "_Static_assert(__builtin_offsetof({name}, {field}) == {offset} && \
                 sizeof((({name} *)0)->{field}) == {bytes}, \"{name}.{field}\");\n"
            );
        }
    }
    let mut clang = Command::new("clang-19")
        .args("-x cl -cl-std=CL1.2 -target spir64 -fsyntax-only -w -".split(' '))
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the tests need clang-19");
    clang.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let said = clang.wait_with_output().unwrap();
    said.status.success().then_some(()).ok_or(String::from_utf8_lossy(&said.stderr).into())
}

fn declares(source: &str, layout: &Layout) -> bool {
    source.contains(&format!("\n}} {};", layout.name))
}

/// The layouts of each family, with the family's programs.
fn families() -> Vec<(&'static [Layout], Vec<Program>)> {
    let mut families = BTreeMap::new();
    for program in Program::all().filter(|program| program.runs_on(&PORTABLE_GPU)) {
        let names: Vec<_> = program.arguments().iter().map(|layout| layout.name).collect();
        families.entry(names).or_insert((program.arguments(), Vec::new())).1.push(program);
    }
    families.into_values().collect()
}

#[test]
fn every_family_agrees_with_its_templates() {
    for (layouts, programs) in families() {
        // A field's OpenCL type may depend on the element's, so the types at both ends are tried.
        for programs in [programs.clone(), programs.into_iter().rev().collect()] {
            let mut left = layouts.to_vec();
            for program in programs {
                let source = program.source(KernelVariant::Gpu, true);
                let declared: Vec<_> = left.extract_if(.., |it| declares(&source, it)).collect();
                if !declared.is_empty() {
                    check(&source, &declared).unwrap_or_else(|said| panic!("{program}: {said}"));
                }
                if left.is_empty() {
                    break;
                }
            }
            assert!(left.is_empty(), "no template declares {left:?}");
        }
    }
}

#[test]
fn a_view_agrees_and_any_difference_is_found() {
    let (source, own) = (prelude(KernelVariant::Gpu, &[], None, ""), ViewLayout::LAYOUT);
    assert_eq!(check(&source, &[own]), Ok(()));
    for (wrong, named) in [
        (Layout { bytes: own.bytes + 8, ..own }, "size of galileo_layout"),
        (Layout { fields: &[("count", 0, 8)], ..own }, "galileo_layout.count"),
        (Layout { fields: &[("ndim", 16, 8)], ..own }, "galileo_layout.ndim"),
    ] {
        assert!(check(&source, &[wrong]).unwrap_err().contains(named));
    }
}

#[test]
fn no_family_leaves_a_struct_out() {
    let listed: Vec<_> =
        families().iter().flat_map(|(layouts, _)| *layouts).map(|layout| layout.name).collect();
    let files = sources::under("galileo/kernels/src/families");
    let mut found = 0;
    for (path, text) in files {
        assert!(!text.contains("repr(C"), "{path} must use argument_struct!");
        for line in text.lines().filter(|line| line.trim().starts_with("pub struct")) {
            if let Some(name) = line.split('"').nth(1) {
                assert!(listed.contains(&name), "{name} of {path} is in no family's ARGUMENTS");
                found += 1;
            }
        }
    }
    assert!(found > 0);
}
