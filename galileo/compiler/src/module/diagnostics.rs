//! Turns what compilers print about a user's source into `file:line:column: severity: text`.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::recursion;
use crate::Error;

/// Lines that only say that there were diagnostics, or that the process has ended.
const NOISE: [&str; 5] = [
    " generated.",
    "failed to build the program",
    "clBuildProgram failed with OpenCL error -11 ",
    OVERFLOW,
    "fatal runtime error: stack overflow",
];

/// What Rust prints when a driver overflows a worker's stack.
const OVERFLOW: &str = "has overflowed its stack";

/// A position in a source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Diagnostic {
    position: Position,
    severity: &'static str,
    text: String,
}

impl Position {
    fn parse(text: &str) -> Option<Self> {
        // PoCL adds where a macro was defined.
        let mut parts = text.split(" <Spelling=").next()?.rsplitn(3, ':');
        let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Self { file: parts.next()?.into(), line, column })
    }
}

impl Diagnostic {
    /// Reads clang's `POSITION: SEVERITY: TEXT`, or PoCL's `SEVERITY: POSITION: TEXT`.
    fn parse(line: &str) -> Option<Self> {
        /// The severity that `text` starts with, and the rest.
        fn labelled(text: &str) -> Option<(&'static str, &str)> {
            let mut severities = ["error", "fatal error", "warning", "note"].into_iter();
            severities.find_map(|own| Some((own, text.strip_prefix(own)?.strip_prefix(": ")?)))
        }
        let first = labelled(line);
        let rest = first.map_or(line, |(_, rest)| rest);
        let (position, rest) = rest
            .match_indices(": ")
            .find_map(|(end, _)| Some((Position::parse(&rest[..end])?, &rest[end + 2..])))?;
        let (severity, text) = first.map(|(severity, _)| (severity, rest)).or(labelled(rest))?;
        Some(Self { position, severity, text: text.into() })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { file, line, column } = &self.position;
        write!(f, "{file}:{line}:{column}: {}: {}", self.severity, self.text)
    }
}

/// What all the compilers have said of one source.
pub(super) struct Diagnostics {
    /// The names of the user's files. A warning about the prelude is not theirs to mend.
    files: Vec<String>,
    recursion: Option<Diagnostic>,
    warnings: Mutex<Vec<Diagnostic>>,
}

impl Diagnostics {
    pub fn new(source: &str, files: Vec<String>) -> Self {
        let recursion = recursion::find(source).map(|(position, cycle)| {
            let text = format!("OpenCL C does not allow recursion: {}", cycle.join(" calls "));
            Diagnostic { position, severity: "warning", text }
        });
        Self { files, warnings: Mutex::new(recursion.iter().cloned().collect()), recursion }
    }

    pub fn has_recursion(&self) -> bool {
        self.recursion.is_some()
    }

    /// Keeps the warnings that a compiler has `printed`, except where another has given one.
    pub fn add(&self, printed: &str) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.sort();
        let is_new = |found: &Diagnostic| {
            found.severity == "warning"
                && self.files.contains(&found.position.file)
                && warnings.binary_search_by(|known| known.position.cmp(&found.position)).is_err()
        };
        let new: Vec<_> = printed.lines().filter_map(Diagnostic::parse).filter(is_new).collect();
        warnings.extend(new);
    }

    pub fn warnings(self) -> Vec<String> {
        let mut warnings = self.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
        warnings.sort();
        warnings.dedup();
        warnings.iter().map(ToString::to_string).collect()
    }

    /// `error`, with only those lines of a compiler's output that help the user.
    pub fn explain(&self, error: Error) -> Error {
        let Error::Tool { tool, output } = error else { return error };
        let (mut lines, mut is_shown, mut has_position) = (Vec::new(), true, false);
        let has_overflowed = output.contains(OVERFLOW);
        for line in output.lines() {
            if let Some(found) = Diagnostic::parse(line) {
                has_position |= found.severity.ends_with("error");
                is_shown = match found.severity {
                    "warning" => self.files.contains(&found.position.file),
                    "note" => is_shown,
                    _ => true,
                };
                lines.extend(is_shown.then(|| found.to_string()));
            } else if !has_overflowed && !NOISE.iter().any(|noise| line.contains(noise)) {
                lines.extend((!line.trim().is_empty()).then(|| line.trim_end().to_owned()));
            }
        }
        match self.recursion.clone().filter(|_| !has_position) {
            Some(found) => lines.push(Diagnostic { severity: "error", ..found }.to_string()),
            None if has_overflowed => lines.push(
                "it ran out of stack, as it does on recursion, which OpenCL C does not allow"
                    .into(),
            ),
            None => {}
        }
        Error::Tool { tool, output: if lines.is_empty() { output } else { lines.join("\n") } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compilers_form_gives_one_line() {
        let expected = "a: b.cl:2:43: warning: it is: error: 3";
        for line in [
            expected,
            "warning: a: b.cl:2:43: it is: error: 3",
            "warning: a: b.cl:2:43 <Spelling=k.h:1:11>: it is: error: 3",
        ] {
            assert_eq!(Diagnostic::parse(line).unwrap().to_string(), expected);
        }
        assert_eq!(Diagnostic::parse("error: no position: here"), None);
    }
}
