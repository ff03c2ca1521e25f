//! What the Python package cannot write in Python: code that runs where an exception would be lost,
//! and conversions that would take longer than the call that they are for.

mod capsules;
mod indexing;
mod interpreter;
mod layout;
mod signals;
