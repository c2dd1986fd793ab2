//! What the benchmarks share: the program's allocator, and flame graphs.

use criterion::Criterion;

#[cfg(feature = "cli")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// With the `profile` feature, `cargo bench -- --profile-time 10` leaves a `flamegraph.svg` for each
/// benchmark under `target/criterion`.
pub fn configured() -> Criterion {
    let criterion = Criterion::default();
    #[cfg(all(feature = "profile", unix))]
    let criterion = criterion.with_profiler(flame::Sampler(None));
    criterion
}

#[cfg(all(feature = "profile", unix))]
mod flame {
    use std::path::Path;

    use lastmove::run::FlameGraph;

    pub struct Sampler(pub Option<FlameGraph>);

    impl criterion::profiler::Profiler for Sampler {
        fn start_profiling(&mut self, _benchmark: &str, _folder: &Path) {
            self.0 = Some(FlameGraph::start().unwrap());
        }

        fn stop_profiling(&mut self, _benchmark: &str, folder: &Path) {
            std::fs::create_dir_all(folder).unwrap();
            self.0.take().unwrap().save(&folder.join("flamegraph.svg")).unwrap();
        }
    }
}
