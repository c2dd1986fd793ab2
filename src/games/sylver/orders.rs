//! Move orders for Sylver Coinage, and the study of their costs.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Position, Sylver, enders, kinds};
use crate::bits::{Bits, Words, resized, stable_hash};
use crate::census::{Plan, shares};
use crate::game::Game;
use crate::report::{Fields, Kind, Row, Sink};
use crate::run::Run;
use crate::search::order::SOLVER;
use crate::search::{
    Choice, FastSearch, Feature, Measurable, MoveOrder, NamedOrder, Precedent, SolverOrder,
    Translates,
};
use crate::solve::time_solve;
use crate::study::{Findings, Group, Measurement, Naming, Root, Start, Studied, Study};
use crate::{Error, Result};

/// The widest set of gaps that an order reads.
pub(super) type Widest = Words<64>;

/// The cheapest order found on small positions. It is lazy, and its weights were fitted on the enders to genus 20.
const BEST: &str = "move + 999*(move < 4)*(1 - 2*member(5 - move)) + 58*supersedes \
    - 8*max(precedent, 10) - 18*mate - 6*countermove \
    + 22*member(2*move) - 14*member(frobenius - move) + 6*member(move + multiplicity)";

/// The same terms and `killer`, fitted on enders of genus 25 to 30. It is the cheaper on large positions.
const TUNED: &str = "move + 999*(move < 4)*(1 - 2*member(5 - move)) + 110*supersedes \
    - 5.6*max(precedent, 10) - 14*mate - 8.5*countermove + 30*member(2*move) \
    - 22*member(frobenius - move) + 5.6*member(move + multiplicity) + 0.76*killer";

impl<B: Bits> Measurable for Sylver<B> {
    fn move_number(&self, number: u32) -> usize {
        number as usize
    }

    fn features() -> Vec<Feature<Self>> {
        vec![
            Feature::<Self>::of_move("move", "the number named", |_, number| number.into()),
            Feature::of_position("previous", "the number named before; 0 at the root", |choice| {
                choice.previous().map_or(0, i64::from)
            }),
            Feature::of_position("frobenius", "the largest gap now", |choice| {
                frobenius(choice.position())
            }),
            Feature::of_position("genus", "the number of gaps now", |choice| {
                choice.position().count().into()
            }),
            Feature::of_position("multiplicity", "the smallest generator now", |choice| {
                multiplicity(choice.position())
            }),
            Feature::function(
                "member",
                "1 if n is a sum of the numbers named so far",
                |choice, number| is_member(choice.position(), number).into(),
            ),
            Feature::of_move(
                "supersedes",
                "1 if previous - k*move is a member, for a k > 0",
                supersedes,
            ),
            Feature::of_precedents(
                "precedent",
                "how far the gaps agree with those where it did well",
                first_difference,
            ),
            Feature::of_child(
                "frobenius_left",
                "the largest gap that the move leaves",
                |_, gaps| frobenius(gaps),
            ),
            Feature::of_child("genus_left", "the number of gaps that it leaves", |_, gaps: &B| {
                gaps.count().into()
            }),
            Feature::of_child(
                "multiplicity_left",
                "the smallest generator that it leaves",
                |_, gaps| multiplicity(gaps),
            ),
            Feature::of_child(
                "struck",
                "1 if it leaves an ender other than {2,3}",
                |choice, gaps| choice.game().is_struck(gaps).into(),
            ),
        ]
    }

    fn orders() -> Vec<NamedOrder<Self>> {
        vec![
            NamedOrder::compiled("smallest", "move", |_| {}),
            NamedOrder::compiled("largest", "-move", |choice| choice.reverse()),
            NamedOrder::compiled("gap-asc", "frobenius_left", |choice| {
                choice.sort_by_child(frobenius)
            }),
            NamedOrder::compiled("gap-desc", "-frobenius_left", |choice| {
                choice.sort_by_child(|gaps| -frobenius(gaps))
            }),
            NamedOrder::written("best", BEST),
            NamedOrder::written("tuned", TUNED),
            NamedOrder::written(SOLVER, "move"),
        ]
    }

    /// The two moves leave the same position in either order, and the larger cannot remove the smaller.
    fn is_pair(&self, number: u32, reply: u32) -> bool {
        reply > number
    }

    /// It is the same at every width.
    fn position_hash(&self, gaps: &B) -> u64 {
        let words = 0..=gaps.last().unwrap_or(0) as usize / 64;
        words.fold(0, |hash, index| stable_hash(&(hash, gaps.word(index))))
    }

    fn fast_search() -> Option<FastSearch<Self>> {
        Some(FastSearch::<Self>::by(|_, gaps, order, run| {
            let (least, most) = (multiplicity(gaps), frobenius(gaps) + multiplicity(gaps));
            let members = (least..=most).filter(|&number| is_member(gaps, number));
            let position = Position::new(members.map(|number| number as u32))?;
            time_solve(&position, Default::default(), order, run)
        }))
    }
}

fn frobenius<B: Bits>(gaps: &B) -> i64 {
    gaps.last().unwrap_or(0).into()
}

fn multiplicity<B: Bits>(gaps: &B) -> i64 {
    (!*gaps).without(0).first().unwrap_or(B::CAPACITY).into()
}

fn is_member<B: Bits>(gaps: &B, number: i64) -> bool {
    number >= B::CAPACITY.into() || (number >= 0 && !gaps.contains(number as u32))
}

/// Whether naming `number` would have made the previous move illegal.
///
/// It then leaves what it would have left a turn earlier. Where the opponent's position was lost, it loses.
fn supersedes<B: Bits>(choice: &Choice<Sylver<B>>, number: u32) -> i64 {
    let mut rests =
        std::iter::successors(choice.previous(), |rest| rest.checked_sub(number)).skip(1);
    rests.any(|rest| !choice.position().contains(rest)).into()
}

/// The least number that is a gap of only one of the two. A precedent's reply counts as named.
fn first_difference<B: Bits>(&gaps: &B, precedent: &Precedent<Sylver<B>>) -> i64 {
    let then = precedent.reply.into_iter().fold(precedent.position, B::without);
    (gaps ^ then).first().map_or_else(|| frobenius(&gaps) + 1, i64::from)
}

impl<B: Bits> Translates<Sylver<Widest>> for Sylver<B> {
    fn position(&self, _: &Sylver<Widest>, &gaps: &Widest) -> Option<B> {
        resized(gaps)
    }

    fn translate(&self, _: &Sylver<Widest>, number: u32) -> u32 {
        number
    }
}

impl<B: Bits> Sylver<B> {
    /// An order of your own for [`solve`](crate::solve::solve). A position whose largest gap does
    /// not fit in `B`, or is past 4,095, keeps the solver's order.
    pub fn solver_order(
        order: impl MoveOrder<Self> + Clone + Send + Sync + 'static,
    ) -> SolverOrder<Sylver<Widest>> {
        SolverOrder::new(order).widened(|_| Ok(Self::new()))
    }
}

/// Measures what move orders cost on `positions`, and writes the study's rows to `sink`.
///
/// The size of a position is its genus. A position whose gcd is above 1, that holds 1, or whose
/// Frobenius number is past 4,095 goes to [`Sink::reject`].
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::sylver::{enders, measure_orders};
/// use lastmove::report::{Cell, Row};
/// use lastmove::run::Run;
/// use lastmove::study::Study;
///
/// let mut rows: Vec<Row> = Vec::new();
/// measure_orders(enders(6)?.map(Ok), &Study::default(), &Plan::new(), &Run::new(), &mut rows)?;
/// assert_eq!(rows[0].get("positions"), Some(&Cell::Count(9)));
/// # Ok::<(), lastmove::Error>(())
/// ```
///
/// # Errors
/// As for [`Study::compare`], and if the plan's checkpoint cannot be used.
pub fn measure_orders(
    positions: impl Iterator<Item = Result<Position>> + Send,
    study: &Study,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<Findings> {
    study.of_positions(positions, plan, run, sink)
}

/// Like [`measure_orders`], for the [`enders`] of these `genera`. The rows of a genus are written as
/// soon as it is done, and a checkpoint also serves for more genera.
///
/// # Errors
/// As for [`measure_orders`] and [`enders`].
pub fn measure_enders(
    genera: RangeInclusive<u32>,
    study: &Study,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<Findings> {
    /// About the factor by which each genus costs more than the last.
    const WORK_GROWTH: f64 = 1.85;

    // The last genus is tried first, so that one past the limit is refused before any work.
    let walks = genera.rev().map(|genus| Ok((genus, enders(genus)?, enders(genus)?)));
    let walks: Vec<_> = walks.collect::<Result<_>>()?;
    let shares = shares(walks.iter().rev().map(|&(genus, ..)| WORK_GROWTH.powi(genus as i32)));
    let mut groups =
        walks.into_iter().rev().zip(shares).map(|((genus, counted, measured), share)| {
            let count = counted.take_while(|_| run.check().is_ok()).count();
            // Neighbours share most of their later positions, but a unit should end within seconds.
            let chunk = match genus {
                ..=28 => 64,
                29..=36 => 16,
                37..=42 => 4,
                _ => 1,
            };
            let starts = measured.map(Ok).flat_map(Start::all);
            Group {
                size: Some(genus),
                chunk,
                share,
                ..Group::counted(format!("genus {genus}"), count, starts)
            }
        });
    study.of_groups(&mut groups, plan, run, sink)
}

impl Studied for Position {
    const GAME: &'static str = "sylver";
    const HAS_FIXED_RULES: bool = true;
    type Rules = Sylver<u64>;

    fn naming(_: &Run) -> Naming {
        let position = Fields::new().with(&["generators"], kinds::generators());
        let position = position.numbers(&["frobenius", "genus"]);
        Naming { title: Some("Sylver Coinage"), size: "genus", position, mv: Kind::number() }
    }

    fn starts(&self) -> Result<usize> {
        let cause = match self.frobenius() {
            Some(frobenius) if frobenius < Widest::CAPACITY => return Ok(1),
            Some(frobenius) => {
                format!("its Frobenius number {frobenius} is past the limit of 4,095")
            }
            None if self.is_finished() => "it holds 1, so the game is over".to_owned(),
            None => format!("its gcd is {}, so it has infinitely many moves", self.gcd()),
        };
        Err(Error::input(format!("move orders do not apply to {self}: {cause}")))
    }

    fn identify(&self, _: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }

    fn measure(starts: &[Start<Self>], study: &Study, run: &Run) -> Result<Vec<Measurement>> {
        match starts.iter().filter_map(|start| start.position.frobenius()).max() {
            None | Some(..64) => measure::<u64>(starts, study, run),
            Some(64..256) => measure::<Words<4>>(starts, study, run),
            Some(_) => measure::<Widest>(starts, study, run),
        }
    }
}

fn measure<B: Bits>(
    starts: &[Start<Position>],
    study: &Study,
    run: &Run,
) -> Result<Vec<Measurement>> {
    let game = Sylver::<B>::new();
    let root = |Start { position, .. }: &Start<Position>| {
        let (gaps, genus) = (game.start(position)?, position.genus()?);
        let fields = Row::new()
            .with("generators", position.generators().to_vec())
            .with("frobenius", position.frobenius())
            .with("genus", genus);
        Some(Root { position: gaps, fields, size: genus })
    };
    Measurement::of_each(&game, starts.iter().filter_map(root), &[], study, run)
}
