//! Reads the workspace's own sources.

use std::fs;
use std::path::Path;

/// The path from the workspace's root and the text of each `.rs` and `.cl` file under `folder`.
pub fn under(folder: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(folder)).unwrap().map(Result::unwrap) {
        let path = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(under(&path));
        } else if path.ends_with(".rs") || path.ends_with(".cl") {
            files.push((path, fs::read_to_string(entry.path()).unwrap()));
        }
    }
    files
}
