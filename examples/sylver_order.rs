//! A move order for Sylver Coinage, measured beside two of the built-in ones, and then lent to the
//! fast solver.
//!
//! Run it with `cargo run --release --example sylver_order`.

use lastmove::census::Plan;
use lastmove::games::sylver::{Position, Sylver, enders};
use lastmove::report::{Format, Writer};
use lastmove::run::Run;
use lastmove::search::{Choice, MoveOrder, Order};
use lastmove::solve::{Options, solve_each};
use lastmove::study::{Root, Study};

/// Two numbers that have once answered each other are likely to do so again, in either order.
#[derive(Clone)]
struct Partners {
    /// Bit `y` of entry `x` is set if `x` and `y` are such a pair.
    of: [u64; 64],
}

impl MoveOrder<Sylver<u64>> for Partners {
    fn sort(&mut self, choice: &mut Choice<Sylver<u64>>) {
        let partners = choice.previous().map_or(0, |previous| self.of[previous as usize]);
        // Partners of the last move come first, and 2 and 3 last. Ties stay ascending.
        choice.sort_by_move(|number| partners >> number & 1 == 0);
        choice.sort_by_move(|number| number <= 3);
    }

    fn learn(&mut self, choice: &Choice<Sylver<u64>>, number: u32, cut_off: bool) {
        if let Some(previous) = choice.previous().filter(|_| cut_off) {
            self.of[previous as usize] |= 1 << number;
            self.of[number as usize] |= 1 << previous;
        }
    }
}

fn main() -> lastmove::Result<()> {
    let game = Sylver::<u64>::new();
    let mut roots = Vec::new();
    for genus in 2..=16 {
        for ender in enders(genus)? {
            let gaps = game.start(&ender).expect("the gaps of this genus fit in 64 bits");
            roots.push(Root::new(gaps, ender.to_string(), genus));
        }
    }

    let mut study = Study::default();
    study.orders = vec!["smallest".into(), "oracle".into()];
    let partners = Order::new("partners", Partners { of: [0; 64] });

    // The plan is the place for a checkpoint, a shard or a listing.
    let (plan, run) = (Plan::new(), Run::new());
    let mut table = Writer::new(std::io::stdout(), Format::Table);
    let roots = roots.iter().map(|root| (&game, root));
    study.run("sylver enders", roots, &[partners], &plan, &run, &mut table)?;

    let mut options = Options::<Position>::default();
    options.order = Some(Sylver::solver_order(Partners { of: [0; 64] }));
    solve_each(["7 11", "8 9"].into_iter().map(str::parse), &options, &plan, &run, &mut table)?;
    table.finish()
}
