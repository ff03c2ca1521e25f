//! Outside the targets' folders, code asks what a device can do and never who made it. Comments may
//! name a vendor, since they give the reasons.

mod sources;

const TARGET_FOLDERS: [&str; 2] = ["galileo/kernels/src/target/", "galileo/compiler/src/target/"];

/// Vendors, and their drivers, chips and instruction sets, as words in lower case.
const NAMES: &str = "nvidia nv nvvm nvptx cuda cubin ptx ptxas libclc sm hopper ampere h100 h200 \
                     capability pocl amd amdgcn rocm gfx intel rusticl mesa";

/// What is as good as a name: inline assembly, and the name of PoCL's platform.
const PHRASES: [&str; 4] = ["__asm", "asm(", "asm volatile", "Portable Computing Language"];

/// Released names, and text that users read. Each is allowed in one file.
const ALLOWED: &[(&str, &str)] = &[
    ("galileo/kernels/src/device.rs", "pub compute_capability: Option<(u32, u32)>,"),
    ("galileo/kernels/src/device.rs", "compute_capability: None,"),
    ("galileo/cli/src/devices.rs", ".compute_capability"),
    ("galileo/cli/src/devices.rs", "compute capability {major}.{minor}"),
    ("galileo/cli/src/compile.rs", "ptx, spirv, none, or GPUs: sm_90a, gfx1100, intel-acm-g10"),
    ("galileo/cli/src/compile.rs", "launches on PoCL will use"),
    ("galileo/cli/src/inspect.rs", "(ready for PoCL)"),
    ("galileo/compiler/src/driver/device.rs", "pocl-opencl-icd"),
    ("galileo/compiler/src/driver/device.rs", "PoCL lists no device unless HOME or POCL_CACHE_DIR"),
    ("galileo/compiler/src/platform/unix.rs", "pocl-opencl-icd"),
    ("galileo/src/runtime/device.rs", "pocl-opencl-icd"),
];

/// The words of `code` in lower case, with identifiers cut at underscores and before capitals.
fn words(code: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in code.replace("PoCL", "Pocl").chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}

fn names_a_vendor(line: &str) -> bool {
    let is_outside_strings = |&at: &usize| line[..at].matches('"').count().is_multiple_of(2);
    let comment = line.match_indices("//").map(|(at, _)| at).find(is_outside_strings);
    let code = &line[..comment.unwrap_or(line.len())];
    let is_name = |word: &String| {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        NAMES.split(' ').any(|name| name == word || name == stem)
    };
    words(code).iter().any(is_name) || PHRASES.iter().any(|phrase| code.contains(phrase))
}

#[test]
fn only_the_targets_name_a_vendor() {
    let (mut found, mut unused) = (Vec::new(), ALLOWED.to_vec());
    for (path, text) in ["galileo", "galileo-capi"].into_iter().flat_map(sources::under) {
        if path == file!() || TARGET_FOLDERS.iter().any(|folder| path.starts_with(folder)) {
            continue;
        }
        for (index, line) in text.lines().enumerate() {
            let is_here = |&(file, text): &(&str, &str)| file == path && line.contains(text);
            unused.retain(|entry| !is_here(entry));
            let allowed = ALLOWED.iter().filter(|entry| is_here(entry));
            let rest = allowed.fold(line.to_owned(), |rest, (_, text)| rest.replace(text, ""));
            if names_a_vendor(&rest) {
                found.push(format!("{path}:{}: {}", index + 1, line.trim()));
            }
        }
    }
    assert!(found.is_empty(), "ask for a feature or a quirk instead:\n{}", found.join("\n"));
    assert!(unused.is_empty(), "these exceptions are no longer needed: {unused:?}");
}

#[test]
fn a_name_is_found_in_any_spelling() {
    for line in [
        "if variant == KernelVariant::Nvidia {",
        "#ifdef STYLE_NVIDIA",
        "let isHopper = facts.is_pocl();",
        "facts.compute_capability == Some((9, 0))",
        "name == \"a//sm_90a\" || name == \"gfx942\"",
        "__asm__ volatile(\"cp.async.wait_all;\");",
    ] {
        assert!(names_a_vendor(line), "{line}");
    }
    for line in ["x += 1; // PoCL crashes otherwise.", "let small = intelligible(env);"] {
        assert!(!names_a_vendor(line), "{line}");
    }
}
