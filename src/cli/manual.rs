//! `lastmove completions` and `lastmove man`.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Session};
use crate::{Error, Result};

/// Print the script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(lastmove completions bash)")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "lastmove", &mut script);
        session.emit_document(&script)
    }
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lastmove man | man -l -\n  lastmove man ~/.local/share/man/man1"
)]
pub(super) struct Man {
    /// Write the pages of all commands into this folder
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Man {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        if let Some(folder) = self.folder {
            return std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
                .map_err(|cause| Error::io(folder, cause));
        }
        let mut page = Vec::new();
        let rendered = clap_mangen::Man::new(Cli::command()).render(&mut page);
        rendered.map_err(|cause| Error::io("the man page", cause))?;
        session.emit_document(&page)
    }
}
