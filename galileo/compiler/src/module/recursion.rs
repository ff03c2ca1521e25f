//! Finds a function that calls itself, on which PoCL crashes without naming it.
//!
//! This reads tokens and expands no macro, so what it finds is only ever a warning, or the likely
//! cause of a compiler's failure.

use std::collections::{BTreeMap, HashSet};

use super::diagnostics::Position;
use super::scan::{is_word, without_comments};

/// Each function's calls, or `None` if it has several definitions: overloads, or branches of `#if`.
type Calls = BTreeMap<String, Option<Vec<(String, Position)>>>;

/// Each word or other character of `code` outside literals, with its offset.
fn tokens(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut chars = code.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = chars.find(|(_, c)| !c.is_whitespace())?;
        if first == '"' || first == '\'' {
            while let Some((_, c)) = chars.next().filter(|&(_, c)| c != first) {
                chars.next_if(|_| c == '\\');
            }
        }
        while chars.next_if(|&(_, c)| is_word(first) && is_word(c)).is_some() {}
        Some((start, &code[start..chars.peek().map_or(code.len(), |&(end, _)| end)]))
    })
}

fn calls(source: &str) -> Calls {
    let (mut calls, mut body) = (Calls::new(), Vec::new());
    let (mut file, mut line, mut in_comment, mut in_directive) = (String::new(), 0, false, false);
    let (mut braces, mut parentheses) = (0_usize, 0_usize);
    let (mut function, mut previous) = (None::<String>, (String::new(), 0, 0));
    for text in source.lines() {
        let code = without_comments(text, &mut in_comment);
        line += 1;
        if let Some((number, name)) = code.strip_prefix("#line ").and_then(|l| l.split_once(' ')) {
            line = number.parse::<u32>().unwrap_or(1).saturating_sub(1);
            file = name.trim_matches('"').into();
        }
        if in_directive || code.trim_start().starts_with('#') {
            in_directive = text.ends_with('\\');
            continue;
        }
        for (offset, token) in tokens(&code) {
            let (word, word_line, column) = previous;
            let is_call = token == "(" && word.starts_with(is_word) && word != "__attribute__";
            if is_call && braces > 0 {
                body.push((word, Position { file: file.clone(), line: word_line, column }));
            } else if is_call && parentheses == 0 {
                function = Some(word);
            }
            match token {
                "(" => parentheses += 1,
                ")" => parentheses = parentheses.saturating_sub(1),
                "{" => braces += 1,
                "}" | ";" => {
                    braces = braces.saturating_sub(usize::from(token == "}"));
                    if braces == 0 {
                        let body = std::mem::take(&mut body);
                        if let Some(name) = function.take().filter(|_| token == "}") {
                            calls
                                .entry(name)
                                .and_modify(|known| *known = None)
                                .or_insert(Some(body));
                        }
                    }
                }
                _ => {}
            }
            previous = (token.into(), line, offset as u32 + 1);
        }
    }
    calls
}

/// The position of a call that closes a cycle, and the functions in it, with the first also last.
pub(super) fn find(source: &str) -> Option<(Position, Vec<String>)> {
    let (calls, mut seen) = (calls(source), HashSet::new());
    for root in calls.keys() {
        let mut path = vec![(root, 0)];
        while let Some((function, next)) = path.last_mut() {
            seen.insert(*function);
            let Some((callee, position)) = calls[*function].as_ref().and_then(|c| c.get(*next))
            else {
                path.pop();
                continue;
            };
            *next += 1;
            if !seen.contains(callee) {
                path.extend(calls.contains_key(callee).then_some((callee, 0)));
            } else if let Some(start) = path.iter().position(|(open, _)| *open == callee) {
                let cycle = path[start..].iter().map(|(name, _)| *name).chain([callee]);
                return Some((position.clone(), cycle.cloned().collect()));
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_found_and_its_look_alikes_are_not() {
        let source = "#line 7 \"k.cl\"\nint b(int);\nint a(int n) { return b(n); }\n\
                      __attribute__((noinline)) int b(int n) {\n /* } */ if (n) { a(n); } }";
        let (position, cycle) = find(source).unwrap();
        assert_eq!(position, Position { file: "k.cl".into(), line: 10, column: 19 });
        assert_eq!(cycle, ["a", "b", "a"]);
        for source in [
            "void f() { /* f() */ printf(\"f()\"); }\n#define G \\\n void g() { g(); }",
            "int f(int x) { return f(1.0f); } int f(float x) { return 0; }",
            "void c() {} void b() { c(); } void a() { b(); c(); }",
        ] {
            assert_eq!(find(source), None, "{source}");
        }
    }
}
