//! Makes one text of a user's source and the files that it includes.
//!
//! Only `#include` is carried out. Macros and conditions stay, since each target and each driver
//! that later compiles the text has its own. `#line` keeps the user's places in error messages.

use std::path::{Path, PathBuf};

use super::conditions::Conditions;
use super::headers::Headers;
use super::scan::{Kind, MAX_SOURCE_BYTES, pieces, too_large, without_comments};
use crate::Error;

/// The most files that include one another.
const MAX_DEPTH: usize = 64;

/// What messages call the text of the `-D` options.
const DEFINITIONS: &str = "the definitions";

/// A source that includes nothing.
#[derive(Debug)]
pub(crate) struct Expanded {
    pub text: String,
    /// The files that it was made of.
    pub files: Vec<PathBuf>,
    /// What compilers' messages call its parts.
    pub names: Vec<String>,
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

/// The `#define` line for `NAME`, `NAME=VALUE` or `NAME(PARAMETERS)=VALUE`.
fn definition(given: &str) -> Result<String, Error> {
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

struct Expander<'a> {
    headers: &'a Headers,
    conditions: Conditions<'a>,
    /// The inputs being included, outermost first.
    open: Vec<usize>,
    text: String,
}

impl Expander<'_> {
    /// Carries out an `#include`. A failure becomes an `#error`, which counts only if the
    /// conditions around it hold. `position` is the `#line` for the directive itself.
    fn include(&mut self, found: &Result<usize, String>, position: &str) -> Result<(), Error> {
        let error = |problem: &str| format!("{position}#error {}\n", quoted(problem));
        let number = match found {
            Ok(number) if self.open.len() < MAX_DEPTH => *number,
            _ => {
                let too_deep = format!("includes are nested over {MAX_DEPTH} deep");
                self.text += &error(found.as_ref().err().unwrap_or(&too_deep));
                return Ok(());
            }
        };
        let file = &self.headers.files[number];
        // A file that includes itself must have a guard, which leaves nothing the second time.
        if self.open.contains(&file.input) {
            return Ok(());
        }
        if !file.is_once || self.conditions.needs_copy(file.input) {
            return self.append(number);
        }
        let error = error("the compiler itself defines the guard of an earlier header: rename it");
        self.text += &format!("#ifndef GALILEO_ONCE_{}\n{error}#endif\n", file.input);
        Ok(())
    }

    fn append(&mut self, number: usize) -> Result<(), Error> {
        let file = &self.headers.files[number];
        let (name, mark) = (quoted(&file.path.display().to_string()), file.input);
        let position = |line| format!("#line {line} {name}\n");
        let define_mark = format!("#define GALILEO_ONCE_{mark}\n");
        let has_mark = number > 0
            && (file.is_once || file.pieces.iter().any(|piece| piece.kind == Kind::PragmaOnce));
        if has_mark {
            self.text += &format!("#ifndef GALILEO_ONCE_{mark}\n");
            self.text += if file.is_once { &define_mark } else { "" };
        }
        // After a `#pragma once` under a condition, this copy may be skipped as a whole.
        let may_be_skipped = has_mark && !file.is_once;
        if may_be_skipped {
            self.conditions.open_unknown();
        }
        self.text += &position(1);
        self.open.push(file.input);
        for (index, piece) in file.pieces.iter().enumerate() {
            let place = (file.input, index);
            match &piece.kind {
                Kind::Define(name, body) => self.conditions.change(name, Some(body)),
                Kind::Undefine(name) => self.conditions.change(name, None),
                Kind::If(_) if file.guard == Some(index) => self.conditions.open(None, place),
                Kind::If(condition) => self.conditions.open(Some(condition), place),
                Kind::Elif(condition) => self.conditions.branch(Some(condition), place),
                Kind::Else => self.conditions.branch(None, place),
                Kind::Endif => self.conditions.close(),
                _ => {}
            }
            let is_replaced = matches!(piece.kind, Kind::Include(_) | Kind::PragmaOnce);
            if !is_replaced {
                self.text += &piece.text;
            } else if piece.starts_in_comment {
                self.text += "*/\n";
            }
            if let Some(found) = file.includes.get(&index) {
                self.include(found, &position(piece.first_line))?;
            } else if is_replaced && may_be_skipped {
                self.text += &define_mark;
            }
            // A `#line` inside a skipped branch is skipped too, so each later branch gets its own.
            let ends_branch = matches!(piece.kind, Kind::Elif(_) | Kind::Else | Kind::Endif);
            if is_replaced || (ends_branch && !piece.ends_in_comment) {
                self.text += &position(piece.next_line);
                self.text += if piece.ends_in_comment { "/*" } else { "" };
            }
            if self.text.len() > MAX_SOURCE_BYTES {
                return Err(too_large(&file.path));
            }
        }
        self.text += if has_mark { "\n#endif\n" } else { "\n" };
        if may_be_skipped {
            self.conditions.close();
        }
        self.open.pop();
        Ok(())
    }
}

/// Expands the file at `path`, after these `definitions` of macros. Included files are looked for
/// in `folders`, and first beside their includer if they are named in quotes.
pub(crate) fn expand(
    path: &Path,
    folders: &[PathBuf],
    definitions: &[String],
) -> Result<Expanded, Error> {
    let head = definitions.iter().map(|given| definition(given)).collect::<Result<String, _>>()?;
    let (definitions, mut conditions) = (pieces(&head), Conditions::default());
    for piece in &definitions {
        if let Kind::Define(name, body) = &piece.kind {
            conditions.change(name, Some(body));
        }
    }
    let headers = Headers::read(path, folders, &definitions)?;
    let text = format!("#line 1 {}\n{head}", quoted(DEFINITIONS));
    let mut expander = Expander { headers: &headers, conditions, open: Vec::new(), text };
    expander.append(0)?;
    let names = headers.files.iter().map(|file| file.path.display().to_string());
    let names = names.chain([DEFINITIONS.into()]).collect();
    Ok(Expanded { text: expander.text, files: headers.inputs, names })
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
