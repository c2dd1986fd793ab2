//! The `lastmove` command.

/// mimalloc, set up so that a trivial command stays small.
#[global_allocator]
static ALLOCATOR: lastmove::cli::Allocator = lastmove::cli::Allocator;

fn main() -> std::process::ExitCode {
    lastmove::cli::main()
}
