//! A game value that stands beside the board, as the list of its followers.

use std::fmt;

use ahash::AHashMap;

use super::floor::{Floor, OptionFloors};
use crate::Result;
use crate::games::domineering::Player;
use crate::values::{Value, Values};

/// The most followers, and the most options of one player in each.
const MOST_FOLLOWERS: usize = 2048;
const MOST_OPTIONS: usize = 32;

/// On a larger board the floor of the sum might overflow.
const MOST_CELLS: usize = 512;

/// A game and all that can follow from it, each after its options. So the first is 0.
#[derive(Clone, Debug)]
pub(in crate::games::domineering) struct Followers(Vec<Follower>);

#[derive(Clone, Debug)]
struct Follower {
    /// For each player, the places of that player's options, and the floor from that player's side.
    options: [Vec<u16>; 2],
    floors: [Floor; 2],
}

impl Followers {
    /// The game 0.
    pub(in crate::games::domineering) fn none() -> Self {
        Self(vec![Follower { options: Default::default(), floors: [Floor::ZERO; 2] }])
    }

    /// The followers of `value` beside a board of so many `cells`, unless they are too many.
    ///
    /// A follower that is worth more than all the moves that the board has room for wins whatever the
    /// board holds. The least integer that does so stands for it.
    pub(in crate::games::domineering) fn of(
        values: &Values,
        value: Value,
        cells: usize,
    ) -> Result<Option<Self>> {
        let decisive = cells as i64 / 2 + 1;
        let decisive = [values.integer(decisive)?, values.integer(-decisive)?];
        let options_of = |game| -> Result<_> {
            let clamped = |option| -> Result<Value> {
                let wins = [values.le(decisive[0], option)?, values.le(option, decisive[1])?];
                Ok(wins.iter().position(|&wins| wins).map_or(option, |side| decisive[side]))
            };
            let sides = [values.left_options(game)?, values.right_options(game)?];
            let [left, right] = sides.map(|side| {
                side.into_iter().take(MOST_OPTIONS + 1).map(clamped).collect::<Result<Vec<_>>>()
            });
            Ok([left?, right?])
        };
        let (mut followers, mut places) = (Self::none(), AHashMap::from([(Value::ZERO, 0)]));
        let mut path = Vec::from_iter((value != Value::ZERO).then_some(value));
        while let Some(&game) = path.last() {
            let options = options_of(game)?;
            let is_wide = options.iter().any(|side| side.len() > MOST_OPTIONS);
            if is_wide || cells > MOST_CELLS || places.len() + path.len() > MOST_FOLLOWERS {
                return Ok(None);
            }
            if let Some(&new) = options.iter().flatten().find(|option| !places.contains_key(option))
            {
                path.push(new);
            } else {
                followers
                    .push(options.map(|side| side.iter().map(|option| places[option]).collect()));
                places.insert(game, followers.start());
                path.pop();
            }
        }
        Ok(Some(followers))
    }

    fn push(&mut self, options: [Vec<u16>; 2]) {
        let floors = [0, 1].map(|side| {
            let (mut floors, floor) =
                (OptionFloors::NONE, |&place| self.0[usize::from(place)].floors[side]);
            options[side].iter().map(floor).for_each(|floor| floors.add_left(floor));
            options[1 - side].iter().map(floor).for_each(|floor| floors.add_right(floor));
            floors.floor()
        });
        self.0.push(Follower { options, floors });
    }

    /// The place of the game itself. Its options are in the order of its value's.
    pub(super) fn start(&self) -> u16 {
        self.0.len() as u16 - 1
    }

    /// The bits past the board's that a key or a set of moves needs: none for 0, and otherwise one
    /// for the player to move and enough for a place, or one for each option.
    pub(super) fn extra_bits(&self) -> u32 {
        let options = self.0.iter().flat_map(|follower| &follower.options).map(Vec::len).max();
        self.start().checked_ilog2().map_or(0, |bits| bits + 2).max(options.unwrap_or(0) as u32)
    }

    #[inline(always)]
    pub(super) fn options(&self, place: u16, player: Player) -> &[u16] {
        &self.0[usize::from(place)].options[player as usize]
    }

    /// The floor from the side of `player`, unless the follower is 0.
    #[inline(always)]
    pub(super) fn floor(&self, place: u16, player: Player) -> Option<Floor> {
        (place > 0).then(|| self.0[usize::from(place)].floors[player as usize])
    }
}

/// What fixes the meaning of each place, for a checkpoint. It is empty for 0.
impl fmt::Display for Followers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[1..].iter().flat_map(|follower| &follower.options).try_for_each(|side| {
            f.write_str(";")?;
            side.iter().try_for_each(|place| write!(f, " {place}"))
        })
    }
}
