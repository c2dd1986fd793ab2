//! The `lastmove` command.

fn main() {}
