//! The Sylver censuses on one thread, and what the driver and the formats cost for each unit and row.

mod common;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use lastmove::bits::Backend;
use lastmove::census::{Driver, Plan, Stage};
use lastmove::games::sylver::{CensusOptions, census};
use lastmove::input::{Column, Lines};
use lastmove::report::{Format, Row, Sink, Writer};
use lastmove::run::Run;

const MANY: usize = 10_000;

fn semigroups(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sylver/census");
    group.sample_size(10);
    for backend in Backend::available() {
        let run = Run::new().with_threads(1).with_backend(backend);
        for (task, genus) in [("count", 40), ("count", 50), ("outcomes", 28)] {
            let mut options = CensusOptions::new(genus);
            options.count_only = task == "count";
            group.bench_function(format!("{task} to genus {genus}, {backend}"), |bencher| {
                bencher.iter(|| census(&options, &Plan::new(), &run, &mut Vec::new()).unwrap());
            });
        }
    }
}

fn overheads(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("overhead");
    group.throughput(Throughput::Elements(MANY as u64));
    let (plan, run) = (Plan::new(), Run::new().with_threads(2));
    group.bench_function("empty units on two threads", |bencher| {
        bencher.iter(|| {
            let mut rows = Vec::new();
            let mut driver = Driver::new("empty", &plan, &run, &mut rows).unwrap();
            driver.stage(Stage::split("all"), MANY, |_, _| Ok(()), Ok).unwrap();
        });
    });
    let file = "16 23 36\n".repeat(MANY);
    group.bench_function("lines read", |bencher| {
        bencher.iter(|| Lines::new(file.as_bytes(), "file").entries(Column::named(&[])).count());
    });
    for format in [Format::Table, Format::Csv, Format::Json] {
        group.bench_function(format!("rows written as {format:?}"), |bencher| {
            bencher.iter(|| {
                let mut writer = Writer::new(std::io::sink(), format);
                for states in 0..MANY {
                    let row = Row::new().with("generators", vec![16, 23]).with("outcome", "N");
                    writer.write(black_box(row.with("states", states))).unwrap();
                }
                writer.finish().unwrap();
            });
        });
    }
}

criterion_group! { name = benches; config = common::configured(); targets = semigroups, overheads }
criterion_main!(benches);
