//! The `prall` command.

fn main() {}
