//! The `lastmove` command.

/// mimalloc, set up so that a trivial command stays small.
#[global_allocator]
static ALLOCATOR: lastmove::table::Allocator = lastmove::table::Allocator;

fn main() -> std::process::ExitCode {
    lastmove::cli::main()
}
