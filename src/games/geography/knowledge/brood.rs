//! Settles the results of up to eight moves at once, each in its own lane.
//!
//! A row of the adjacency matrix is an [`Octet`]. The matrix is symmetric, so the neighbours of a
//! set are the union of its rows, and counting the ones in each column gives the degrees.

use crate::bits::Octet;
use crate::games::geography::shortcuts::{EVEN_KERNEL, FORCED, LEAVES, TWINS};
use crate::search::{Cutoffs, Shortcut, Shortcuts};

/// The most vertices that a lane holds.
pub(super) const VERTICES: usize = 16;

/// The vertices that have an edge before the move, in no particular order.
#[derive(Default)]
pub(super) struct Brood {
    vertices: [Vertex; VERTICES],
    count: usize,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// The vertex itself, in every lane.
    own: Octet,
    neighbours: Octet,
    /// Its row as elimination has left it.
    sum: Sum,
    /// The least odd vertex of `sum`, which later sums are cleared of.
    pivot: Octet,
}

/// A sum of rows over GF(2).
#[derive(Clone, Copy, Default)]
struct Sum {
    /// The vertices that have an odd number of edges into `terms`.
    odd: Octet,
    terms: Octet,
}

impl Sum {
    #[inline(always)]
    fn eliminate(&mut self, by: &Vertex) {
        let added = self.odd.meets(by.pivot);
        self.odd ^= by.sum.odd & added;
        self.terms ^= by.sum.terms & added;
    }
}

/// The positions after the moves, as far as they have been reduced.
#[derive(Default)]
struct Lanes {
    token: Octet,
    /// The vertices that are still in play.
    alive: Octet,
    /// The token's neighbours.
    near: Octet,
    /// Where the token stood before the latest forced move.
    previous: Octet,
    /// The mask of the lanes where an odd number of forced moves has been played.
    flipped: Octet,
    /// The masks of the lanes where the player to move, after the forced moves, wins and loses.
    won: Octet,
    lost: Octet,
}

impl Lanes {
    /// Fails with the first of `targets` that is known to be a winning move.
    #[inline(always)]
    fn winning(&self, targets: Octet) -> Result<(), u16> {
        let winning = targets & self.won.or_else(self.flipped, self.lost);
        let first = || winning.sets().into_iter().find(|&target| target != 0).unwrap_or(0);
        if winning.occupied() == 0 { Ok(()) } else { Err(first()) }
    }
}

/// The positions that the moves leave, lane by lane.
pub(super) struct Children {
    open: [u16; 8],
    token: [u16; 8],
    dropped: [u16; 8],
    flipped: [u16; 8],
    near: [u16; 8],
    /// The vertices, other than the token's, that have only the token's neighbours for neighbours.
    enclosed: [u16; 8],
    /// The token's neighbours with more than 0, 1, 2 and 3 edges that lead farther from it.
    onward: [[u16; 8]; 4],
}

pub(super) struct Child {
    pub(super) token: u32,
    /// The vertices whose edges are out of play.
    pub(super) dropped: u16,
    pub(super) cost: i32,
}

impl Children {
    /// The lanes whose positions are not decided.
    #[inline(always)]
    pub(super) fn open_lanes(&self) -> u64 {
        (0..).zip(self.open).map(|(lane, open)| u64::from(open != 0) << lane).sum()
    }

    /// The weights of the cost were fitted to the states searched on random graphs. Each reply must
    /// be refuted, which is easier the more ways lead on from it; and a player whose vertex has an
    /// even degree is the likelier to get stuck there.
    #[inline(always)]
    pub(super) fn get(&self, lane: u32) -> Child {
        let lane = lane as usize % Octet::LANES;
        let count = |sets: &[u16; 8]| sets[lane].count_ones() as i32;
        let (replies, [one, two, three, four]) = (count(&self.near), &self.onward);
        let onward = 4 * count(one) + 4 * count(two) + 2 * count(three) + 3 * count(four);
        let cost = 14 * replies + 5 * (replies & 1) - onward - 3 * count(&self.enclosed);
        Child {
            token: self.token[lane].trailing_zeros(),
            dropped: self.dropped[lane],
            cost: if self.flipped[lane] == 0 { cost } else { 4 },
        }
    }
}

impl Brood {
    /// Settles the moves from `token` to each of `targets`, or fails with a target that wins.
    ///
    /// After an odd number of forced moves the last is taken back, so that each child has the right
    /// player to move.
    #[inline(always)]
    pub(super) fn settle(
        &mut self,
        rows: &[u16],
        token: usize,
        targets: Octet,
        shortcuts: Shortcuts,
        cutoffs: &mut Cutoffs,
    ) -> Result<Children, u16> {
        let switch = |shortcut: Shortcut| {
            Octet::splat(if shortcuts.allows(shortcut) { u16::MAX } else { 0 })
        };
        self.fill(rows, token, targets);
        let mut lanes = Lanes { token: targets, alive: !targets.vacant(), ..Lanes::default() };
        self.reduce(&mut lanes, switch(LEAVES), switch(FORCED), cutoffs);
        lanes.winning(targets)?;

        let (closed, mut twins) = (lanes.near | lanes.token, Octet::EMPTY);
        let far = lanes.alive & !closed;
        let mut onward = [Octet::EMPTY; 4];
        for vertex in self.vertices_mut() {
            let row = vertex.neighbours & lanes.alive;
            twins |= vertex.own & ((row | vertex.own) ^ closed).vacant();
            vertex.sum = Sum { odd: row & vertex.own.meets(far), terms: vertex.own & far };
            let ([one, two, three, four], row) = (onward, vertex.sum.odd);
            onward = [one | row, two | one & row, three | two & row, four | three & row];
        }
        let twins = twins.meets(lanes.near) & switch(TWINS);
        cutoffs.add(TWINS, twins.occupied().into());
        lanes.won |= twins;
        let kernels =
            self.find_even_kernels(lanes.near, !(lanes.won | lanes.lost) & switch(EVEN_KERNEL));
        cutoffs.add(EVEN_KERNEL, kernels.occupied().into());
        lanes.lost |= kernels;
        lanes.winning(targets)?;

        Ok(Children {
            open: (!(lanes.won | lanes.lost)).sets(),
            token: lanes.previous.or_else(lanes.flipped, lanes.token).sets(),
            dropped: (!(lanes.alive | lanes.previous & lanes.flipped)).sets(),
            flipped: lanes.flipped.sets(),
            near: lanes.near.sets(),
            enclosed: (far & !onward[0]).sets(),
            onward: std::array::from_fn(|more| (onward[more] & lanes.near).sets()),
        })
    }

    #[inline(always)]
    fn vertices(&self) -> &[Vertex] {
        &self.vertices[..self.count]
    }

    #[inline(always)]
    fn vertices_mut(&mut self) -> &mut [Vertex] {
        &mut self.vertices[..self.count]
    }

    /// Copies the matrix into every lane, less the edge that the lane's move crosses.
    #[inline(always)]
    fn fill(&mut self, rows: &[u16], token: usize, targets: Octet) {
        let (here, mut count) = (Octet::splat(1 << token), 0);
        for (vertex, &row) in rows.iter().enumerate() {
            let slot = &mut self.vertices[count % VERTICES];
            slot.own = Octet::splat(1 << vertex);
            let crossed = here & slot.own.meets(targets) | targets & slot.own.meets(here);
            slot.neighbours = Octet::splat(row) ^ crossed;
            count += usize::from(row != 0);
        }
        self.count = count;
    }

    #[inline(always)]
    fn neighbours_of(&self, set: Octet) -> Octet {
        let mut union = Octet::EMPTY;
        for vertex in self.vertices() {
            union |= vertex.neighbours & vertex.own.meets(set);
        }
        union
    }

    /// Deletes the neighbours of leaves, and plays forced moves, until no lane has either.
    #[inline(always)]
    fn reduce(
        &self,
        lanes: &mut Lanes,
        with_leaves: Octet,
        with_forced: Octet,
        cutoffs: &mut Cutoffs,
    ) {
        loop {
            let (mut once, mut twice, mut near) = (Octet::EMPTY, Octet::EMPTY, Octet::EMPTY);
            for vertex in self.vertices() {
                let row = vertex.neighbours & vertex.own.meets(lanes.alive);
                twice |= once & row;
                once |= row;
                near |= row & vertex.own.meets(lanes.token);
            }
            lanes.alive &= once;
            lanes.near = near & lanes.alive;
            let single = lanes.alive & !twice;
            let leaves = single & !lanes.token & with_leaves;
            let forced = single.meets(lanes.token) & leaves.vacant() & with_forced;
            if (leaves | forced).occupied() == 0 {
                lanes.lost = lanes.near.vacant() & !lanes.won;
                return;
            }
            cutoffs.add(LEAVES, leaves.occupied().into());
            cutoffs.add(FORCED, forced.occupied().into());
            let hot = self.neighbours_of(leaves);
            lanes.won |= hot.meets(lanes.token);
            lanes.alive &= !(hot | leaves | lanes.token & forced);
            lanes.previous = lanes.token.or_else(forced, lanes.previous);
            lanes.token = lanes.near.or_else(forced, lanes.token);
            lanes.flipped ^= forced;
            lanes.alive &= lanes.alive.meets(lanes.token);
        }
    }

    /// The mask of those `wanted` lanes in which an even kernel that holds the token was found.
    ///
    /// Its other members are independent, are not `near`, and have rows that sum to the token's.
    /// Elimination gives one such sum, to which the last two sums that vanish may be added.
    #[inline(always)]
    fn find_even_kernels(&mut self, near: Octet, wanted: Octet) -> Octet {
        let mut target = Sum { odd: near, terms: Octet::EMPTY };
        for done in 0..self.count {
            let (earlier, later) = self.vertices.split_at_mut(done);
            let vertex = &mut later[0];
            let mut sum = vertex.sum;
            earlier.iter().for_each(|earlier| sum.eliminate(earlier));
            (vertex.sum, vertex.pivot) = (sum, sum.odd.least());
            target.eliminate(vertex);
        }
        let solved = target.odd.vacant() & wanted;
        if solved.occupied() == 0 {
            return Octet::EMPTY;
        }
        let [mut last, mut before] = [Octet::EMPTY; 2];
        for Vertex { sum, .. } in self.vertices() {
            let vanishes = sum.odd.vacant() & !sum.terms.vacant();
            (last, before) = (sum.terms.or_else(vanishes, last), last.or_else(vanishes, before));
        }
        let mut found = Octet::EMPTY;
        for added in [Octet::EMPTY, last, before, last ^ before] {
            let members = target.terms ^ added;
            found |= !self.neighbours_of(members).meets(members);
        }
        found & solved
    }
}
