//! Chomp, a game that the crate does not know, with all of `orders` at its service.
//!
//! The players in turn eat a square of a chocolate bar, with every square above it and to its
//! right. The bottom left square is poisoned, so whoever has nothing else left loses.
//!
//! Run it with `cargo run --release --example chomp`, and add a file's name for the plots.

use lastmove::report::{Format, Writer};
use lastmove::run::Run;
use lastmove::search::{Feature, Game, Measurable, Root, Study};

const SIDE: u8 = 8;

struct Chomp;

/// How many squares are left in each row, from the bottom.
type Bar = [u8; SIDE as usize];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Bite {
    row: u8,
    column: u8,
}

impl Game for Chomp {
    type Position = Bar;
    type Move = Bite;

    fn moves(&self, bar: &Bar) -> impl Iterator<Item = Bite> {
        let in_row = |(row, &length)| (0..length).map(move |column| Bite { row, column });
        (0..).zip(bar).flat_map(in_row).skip(1)
    }

    fn play(&self, bar: &Bar, bite: Bite) -> Bar {
        let mut left = *bar;
        for length in &mut left[bite.row.into()..] {
            *length = bite.column.min(*length);
        }
        left
    }
}

impl Measurable for Chomp {
    fn move_number(&self, bite: Bite) -> usize {
        (bite.row * SIDE + bite.column).into()
    }

    fn features() -> Vec<Feature<Self>> {
        vec![
            Feature::<Self>::of_move("row", "the row bitten, from 0", |_, bite| bite.row.into()),
            Feature::<Self>::of_move("column", "its column", |_, bite| bite.column.into()),
        ]
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut roots = Vec::new();
    for rows in 2..=5 {
        for columns in rows..=7 {
            let bar = std::array::from_fn(|row| if row < rows.into() { columns } else { 0 });
            roots.push(Root::new(bar, format!("{rows}x{columns}"), (rows * columns).into()));
        }
    }

    let mut study = Study::default();
    let orders = ["first", "fewest-replies", "history", "row + column", "oracle"];
    study.orders = orders.map(String::from).into();

    let mut table = Writer::new(std::io::stdout(), Format::Table);
    let findings = study.compare(&Chomp, &roots, &[], &Run::new(), &mut table)?;
    table.finish()?;
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, findings.plot()?)?;
    }
    Ok(())
}
