//! Wide lanes and keys against narrow ones. A root of large multiplicity is too hard to solve, but
//! the positions after it can be small.

use super::solver;
use crate::bits::Backend;
use crate::games::sylver::Position;
use crate::run::Run;
use crate::solve::Options;

#[test]
fn a_position_has_the_same_winning_moves_under_every_root() {
    let options = Options::default();
    for text in ["5 7", "7 11", "9 10 12", "4 5 11", "8 9 13 15", "6 10 15"] {
        let position: Position = text.parse().unwrap();
        let expected = solver(&position, &options, &Run::new()).answer(&position, true);
        let members = |from: u32| (from..).filter(|&number| position.contains(number));
        let mut roots: Vec<Vec<u32>> = [16, 17, 24, 30, 32, 33, 63, 64, 65, 200]
            .map(|from| members(from).take(12).collect())
            .into();
        roots.extend([40, 60].map(|from| members(from).take(80).collect()));
        roots.extend(
            [601, 300_001].map(|far| members(1).take(1).chain(members(far).take(9)).collect()),
        );
        for root in roots.into_iter().map(|root| Position::new(root).unwrap()) {
            for backend in Backend::available() {
                let mut solver = solver(&root, &options, &Run::new().with_backend(backend));
                assert_eq!(
                    solver.answer(&position, true),
                    expected,
                    "{position} after {root} on {backend}"
                );
            }
        }
    }
}
