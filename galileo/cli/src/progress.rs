//! The progress bar of the long commands.

use std::ops::ControlFlow;

use galileo::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// Runs `work` with a function that shows its progress: a bar on a terminal, and otherwise lines.
pub fn shown<T>(work: impl FnOnce(&dyn Fn(Progress) -> ControlFlow<()>) -> T) -> T {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len}, {eta} left  {wide_msg}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let outcome = work(&|Progress { done, total, program, .. }| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(program.to_owned());
        if bar.is_hidden() && done > 0 {
            eprintln!("[{done}/{total}] {program}");
        }
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    outcome
}
