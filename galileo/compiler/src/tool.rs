//! Runs compilers as child processes.

use std::fs;
use std::process::{Command, Output};

use galileo_kernels::module::Group;

use crate::Error;

/// How one program is compiled, whatever the target.
#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    /// From 0 to 3.
    pub optimization: u8,
    /// For a user's kernel, the groups that PoCL is to make machine code for.
    pub groups: Option<&'a [Group]>,
    /// Is told of each command before it runs.
    pub log: &'a (dyn Fn(&str) + Sync),
    /// If warnings are wanted, is given what each compiler that succeeds has printed.
    pub warn: Option<&'a (dyn Fn(&str) + Sync)>,
}

impl Settings<'_> {
    pub const BUILT_IN: Self = Self { optimization: 3, groups: None, log: &|_| {}, warn: None };

    /// Has the tool `name` make one file of another. `command` gets `INPUT -o OUTPUT` as its last
    /// arguments, and runs in a new folder.
    pub fn translate(
        &self,
        name: &str,
        command: &mut Command,
        (input, bytes): (&str, &[u8]),
    ) -> Result<Vec<u8>, Error> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(input), bytes)?;
        command.args([input, "-o", "output"]).current_dir(folder.path());
        (self.log)(&format!("{command:?}"));
        let printed = succeeding(name, command)?.stderr;
        self.warn.inspect(|warn| warn(&String::from_utf8_lossy(&printed)));
        Ok(fs::read(folder.path().join("output"))?)
    }
}

/// Runs the tool `name`, and returns what it printed.
pub(crate) fn run(name: &str, command: &mut Command) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&succeeding(name, command)?.stdout).into_owned())
}

fn succeeding(name: &str, command: &mut Command) -> Result<Output, Error> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(output);
    }
    let printed = if output.stderr.is_empty() { &output.stdout } else { &output.stderr };
    let mut text = String::from_utf8_lossy(printed).trim_end().to_owned();
    if text.is_empty() || output.status.code().is_none() {
        text += &format!("\n{}", output.status);
    }
    Err(Error::Tool { tool: name.into(), output: text })
}
