//! Makes one text of a user's source and the files that it includes.
//!
//! Only `#include` is carried out. Macros and conditions stay, since each target and each driver
//! that later compiles the text has its own. `#line` keeps the user's places in error messages.

use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Error;

/// The most bytes of a source together with what it includes.
pub(crate) const MAX_SOURCE_BYTES: usize = 16 << 20;

/// The most files that include one another.
const MAX_DEPTH: usize = 64;

/// A source that includes nothing.
#[derive(Debug, Default)]
pub(crate) struct Expanded {
    pub text: String,
    /// The files that it was made of.
    pub files: Vec<PathBuf>,
}

/// A C string literal for `text`.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' | '?' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:03o}", c as u32),
        _ => c.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// `line` with a space for each comment. `in_comment` carries a block comment from line to line.
fn without_comments(line: &str, in_comment: &mut bool) -> String {
    let (mut code, mut quote, mut chars) = (String::new(), None, line.chars().peekable());
    while let Some(c) = chars.next() {
        if *in_comment {
            *in_comment = !(c == '*' && chars.next_if_eq(&'/').is_some());
        } else if quote.is_some() {
            code.push(c);
            code.extend(chars.next_if(|_| c == '\\'));
            quote = quote.filter(|&quote| quote != c);
        } else if c == '/' && chars.next_if_eq(&'/').is_some() {
            break;
        } else if c == '/' && chars.next_if_eq(&'*').is_some() {
            *in_comment = true;
            code.push(' ');
        } else {
            code.push(c);
            quote = ['"', '\''].contains(&c).then_some(c);
        }
    }
    code
}

/// The `#define` line for `NAME`, `NAME=VALUE` or `NAME(PARAMETERS)=VALUE`.
pub(crate) fn definition(given: &str) -> Result<String, Error> {
    let (head, value) = given.split_once('=').unwrap_or((given, "1"));
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let parameters = head.trim_start_matches(is_word);
    let is_list = |list: &str| list.chars().all(|c| is_word(c) || ", .".contains(c));
    let is_head = head.starts_with(|c: char| is_word(c) && !c.is_ascii_digit())
        && (parameters.is_empty()
            || parameters.strip_prefix('(').and_then(|p| p.strip_suffix(')')).is_some_and(is_list));
    let mut in_comment = false;
    without_comments(value, &mut in_comment);
    let continues = ["\\", "??/"].iter().any(|end| value.trim_end().ends_with(end));
    if !is_head {
        Err(Error::Input(format!("the definition {given:?} does not start with a macro's name")))
    } else if value.contains(['\n', '\r', '\0']) || in_comment || continues {
        Err(Error::Input(format!("the definition {given:?} does not end on its own line")))
    } else {
        Ok(format!("#define {head} {value}\n"))
    }
}

fn too_large(path: &Path) -> Error {
    Error::Input(format!(
        "{} takes the source past its limit of {MAX_SOURCE_BYTES} bytes",
        path.display()
    ))
}

fn read(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Input(format!("cannot read {}: {cause}", path.display())))?;
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(too_large(path));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}

struct Expander<'a> {
    folders: &'a [PathBuf],
    /// The files being included, outermost first.
    open: Vec<PathBuf>,
    result: Expanded,
}

impl Expander<'_> {
    /// Carries out `#include` with this `operand`, in the file `from`. A failure becomes an
    /// `#error`, which counts only if the conditions around it hold.
    fn include(&mut self, operand: &str, from: &Path) -> Result<(), Error> {
        let within = |open, close| operand.strip_prefix(open)?.strip_suffix(close);
        let beside = within('"', '"').and(from.parent());
        let name = within('"', '"').or(within('<', '>'));
        let folders = beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let found =
            folders.filter_map(|folder| Some(folder.join(name?))).find(|path| path.is_file());
        let problem = match (name, found) {
            (_, Some(path)) if self.open.len() < MAX_DEPTH => return self.append(&path),
            (_, Some(_)) => format!("includes are nested over {MAX_DEPTH} deep"),
            (Some(name), None) => format!("the included file {name} was not found"),
            (None, _) => format!("#include takes a file's name here, not {operand}"),
        };
        self.result.text += &format!("#error {}\n", quoted(&problem));
        Ok(())
    }

    fn append(&mut self, path: &Path) -> Result<(), Error> {
        let (source, identity) = (read(path)?, path.canonicalize().unwrap_or(path.into()));
        // A file that includes itself must have a guard, which leaves nothing the second time.
        if self.open.contains(&identity) {
            return Ok(());
        }
        let files = &mut self.result.files;
        let number = files.iter().position(|file| *file == identity).unwrap_or_else(|| {
            files.push(identity.clone());
            files.len() - 1
        });
        self.open.push(identity);

        let place = quoted(&path.display().to_string());
        let (mut in_comment, mut is_once, mut statement) = (false, false, String::new());
        let mut first_line = 1;
        self.result.text += &format!("#line 1 {place}\n");
        for (line, next_number) in source.lines().zip(2..) {
            statement += line;
            statement.push('\n');
            if line.ends_with('\\') {
                continue;
            }
            let began_in_comment = in_comment;
            let code = without_comments(&statement.replace("\\\n", ""), &mut in_comment);
            let directive = code.trim().strip_prefix('#').unwrap_or_default().trim_start();
            let (word, operand) = directive.split_at(
                directive.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(directive.len()),
            );
            let is_replaced = word == "include" || (word, operand.trim()) == ("pragma", "once");
            if !is_replaced {
                self.result.text += &statement;
            } else {
                if began_in_comment {
                    self.result.text += &format!("*/\n#line {first_line} {place}\n");
                }
                if word == "include" {
                    self.include(operand.trim(), path)?;
                } else if !std::mem::replace(&mut is_once, true) {
                    let guard = format!("GALILEO_ONCE_{number}");
                    self.result.text += &format!("#ifndef {guard}\n#define {guard}\n");
                }
            }
            // A `#line` inside a skipped branch is skipped too, so each later branch gets its own.
            if is_replaced || (["else", "elif", "endif"].contains(&word) && !in_comment) {
                let reopen = if in_comment { "/*" } else { "" };
                write!(self.result.text, "#line {next_number} {place}\n{reopen}")
                    .expect("a string");
            }
            if self.result.text.len() > MAX_SOURCE_BYTES {
                return Err(too_large(path));
            }
            (first_line, statement) = (next_number, String::new());
        }
        self.result.text += &statement;
        self.result.text += if is_once { "\n#endif\n" } else { "\n" };
        self.open.pop();
        Ok(())
    }
}

/// Expands the file at `path`. Included files are looked for in `folders`, and first beside their
/// includer if they are named in quotes.
pub(crate) fn expand(path: &Path, folders: &[PathBuf]) -> Result<Expanded, Error> {
    let mut expander = Expander { folders, open: Vec::new(), result: Expanded::default() };
    expander.append(path)?;
    Ok(expander.result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_cannot_leave_its_line() {
        assert_eq!(definition("F(a, b)=a == b").unwrap(), "#define F(a, b) a == b\n");
        assert_eq!(definition("S=\"/*\"").unwrap(), "#define S \"/*\"\n");
        for bad in ["", "=1", "1A", "A B", "A(", "A=1\n#error", "A=\\", "A=??/ ", "A=/*"] {
            assert!(definition(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_path_stays_inside_its_quotes() {
        assert_eq!(quoted("a\"b\\\n??/"), r#""a\"b\\\012\?\?/""#);
    }
}
