//! The signals that stop a command, so that it saves and ends.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The second of these ends the process at once.
const URGENT: [c_int; 2] = [SIGINT, SIGTERM];
/// A signal so soon after the first is its echo: `timeout` sends one to the process, one to its group.
const ECHO: Duration = Duration::from_millis(500);

pub(super) struct Signals {
    /// Set by each of [`URGENT`], and cleared when that is seen.
    urgent: Arc<AtomicBool>,
    first_urgent: Option<Instant>,
}

impl Signals {
    /// Has every signal that stops a command set `flags`.
    pub(super) fn register(flags: &[Arc<AtomicBool>]) -> Self {
        let register = |signal, flag: &Arc<AtomicBool>| {
            // Without a handler the signal ends the process at once, which every file survives.
            _ = signal_hook::flag::register(signal, Arc::clone(flag));
        };
        for signal in URGENT.into_iter().chain(warnings()) {
            flags.iter().for_each(|flag| register(signal, flag));
        }
        let urgent = Arc::default();
        URGENT.into_iter().for_each(|signal| register(signal, &urgent));
        Self { urgent, first_urgent: None }
    }

    /// Whether a second SIGINT or SIGTERM has come. It must be asked often.
    pub(super) fn is_repeated(&mut self) -> bool {
        self.urgent.swap(false, Ordering::Relaxed)
            && self.first_urgent.get_or_insert_with(Instant::now).elapsed() > ECHO
    }
}

/// What a scheduler, a limit or a closed terminal sends. These never cut a save short: SIGXCPU comes
/// again every second, SIGHUP from both the system and the shell, and SIGTERM may follow any of them.
#[cfg(unix)]
fn warnings() -> impl Iterator<Item = c_int> {
    use signal_hook::consts::{SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU};

    // A handler would undo `nohup`. Where the system does not tell, SIGHUP stays as it was inherited.
    let hangup = ignored_signals().filter(|mask| mask >> (SIGHUP - 1) & 1 == 0).map(|_| SIGHUP);
    [SIGUSR1, SIGUSR2, SIGXCPU].into_iter().chain(hangup)
}

#[cfg(not(unix))]
fn warnings() -> impl Iterator<Item = c_int> {
    std::iter::empty()
}

/// Bit `n - 1` is set if signal `n` is ignored.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
