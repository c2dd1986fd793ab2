//! What the machine, and whatever confines this process on it, allow a run by default.

use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The machine's memory where the system does not tell.
const ASSUMED_MACHINE_BYTES: u64 = 8 << 30;

/// The cores that the system and Slurm give this process.
pub(super) fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        variable("SLURM_CPUS_PER_TASK").map_or(cores, |granted| cores.min(granted as usize))
    });
    *CORES
}

/// Half of the least of the machine's memory and the limits on this process.
pub(super) fn default_bytes() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limits = cgroup_limits(&groups, Path::new("/sys/fs/cgroup"));
        let limits = limits.into_iter().chain(slurm_bytes()).chain(address_space_bytes());
        limits.fold(machine_bytes(), u64::min) / 2
    });
    *BYTES
}

/// The limit on what this process may map, touched or not: `ulimit -v`, or `ulimit -d`.
pub(crate) fn address_space_bytes() -> Option<u64> {
    static BYTES: LazyLock<Option<u64>> = LazyLock::new(|| {
        #[cfg(unix)]
        {
            use rustix::process::{Resource, getrlimit};
            let limits = [Resource::As, Resource::Data].map(|kind| getrlimit(kind).current);
            limits.into_iter().flatten().min()
        }
        #[cfg(not(unix))]
        None
    });
    *BYTES
}

fn machine_bytes() -> u64 {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let bytes = System::new_with_specifics(memory).total_memory();
    NonZero::new(bytes).map_or(ASSUMED_MACHINE_BYTES, NonZero::get)
}

/// What Slurm grants this task. It counts in MiB.
fn slurm_bytes() -> Option<u64> {
    let cpus = variable("SLURM_CPUS_PER_TASK").or_else(|| variable("SLURM_CPUS_ON_NODE"));
    let by_cpu = variable("SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cpus.unwrap_or(1)));
    Some(by_cpu.into_iter().chain(variable("SLURM_MEM_PER_NODE")).min()?.saturating_mul(1 << 20))
}

/// A number from the environment. Slurm writes 0 for no limit.
fn variable(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.trim().parse().ok().filter(|&number| number > 0)
}

/// The memory limits of the control `groups` under `root` and of their ancestors, in either version.
fn cgroup_limits(groups: &str, root: &Path) -> Vec<u64> {
    let mut limits = Vec::new();
    for line in groups.lines() {
        let (root, files, group): (_, &[_], _) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (root.to_owned(), &["memory.max", "memory.high"], group),
            [_, "memory", group] => (root.join("memory"), &["memory.limit_in_bytes"], group),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let read = |file| fs::read_to_string(root.join(group).join(file)).ok();
            limits.extend(files.iter().filter_map(|file| read(file)?.trim().parse::<u64>().ok()));
        }
    }
    limits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_limit_of_a_control_group_and_its_ancestors_is_found() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("jobs/7/memory.max", "max\n"),
            ("jobs/7/memory.high", "100\n"),
            ("jobs/8/memory.max", "1\n"),
            ("memory.max", "200\n"),
            ("memory/old/memory.limit_in_bytes", "300\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let groups = "0::/jobs/7\n5:cpu:/jobs/8\n4:memory:/old\n";
        assert_eq!(cgroup_limits(groups, root.path()), [100, 200, 300]);
    }
}
