//! What a game tells the fast search.

use super::Stats;
use super::children::{Child, Children};
use super::sorters::Sorting;
use crate::bits::Backend;
use crate::game::{Cutoffs, Game, Shortcut};
use crate::table::{Hashed, Key, Layout, Table};

/// A game's knowledge of one root and the positions that follow it.
///
/// The search calls [`expand`](Self::expand) on a position that the table does not know. It looks up
/// the whole batch of children that it gets, wins at once if one is known to be lost, and otherwise
/// searches them in turn. For speed, mark every method `#[inline(always)]`.
pub trait Knowledge: Game + Sized {
    /// The type of the keys.
    type Key: Key;

    /// Working space for one position on the stack. It is reused, and never reset by the search.
    type Scratch: Default + Send;

    /// Working space for one thread, such as a history of good moves.
    type Learning: Default + Send;

    /// How wide the keys and notes are.
    fn layout(&self) -> Layout;

    /// The key of a position. Two positions may share one only if they have the same outcome.
    ///
    /// A key wider than the [layout](Self::layout) ends the search with [`Halt::WideKey`](crate::Halt::WideKey).
    fn key(&self, position: &Self::Position) -> Self::Key;

    /// Decides a position, or yields its next batch of children, best first.
    fn expand(&self, node: &mut Node<'_, Self>) -> Step<Self::Position>;

    /// Hears that `mv` loses, with the note of the position that it leaves.
    #[inline(always)]
    fn refuted(&self, _scratch: &mut Self::Scratch, _mv: Self::Move, _note: u32) {}

    /// Whether a yielded move still needs a search, given the refutations heard since. This is the
    /// last call before a descent.
    #[inline(always)]
    fn is_open(
        &self,
        _scratch: &mut Self::Scratch,
        _mv: Self::Move,
        _cutoffs: &mut Cutoffs,
    ) -> bool {
        true
    }

    /// Whether an expanded position is known to need no search of `mv`, though the table may not say so.
    /// Only reports of progress ask.
    fn has_closed(&self, _scratch: &Self::Scratch, _mv: Self::Move) -> bool {
        false
    }

    /// Hears that `mv` wins `position`, after `states` were searched. Returns the note to store.
    #[inline(always)]
    fn won(
        &self,
        _learning: &mut Self::Learning,
        _position: &Self::Position,
        _mv: Self::Move,
        _states: u64,
    ) -> u32 {
        0
    }

    /// Hears that `position` is lost. Each position that the game passes to `won`, with its note, is
    /// stored as won without a search, so it must have a move that leaves `position`.
    #[inline(always)]
    fn lost(
        &self,
        _position: &Self::Position,
        _cutoffs: &mut Cutoffs,
        _won: impl FnMut(Self::Position, u32),
    ) {
    }

    /// How much a result is worth keeping, up to [`MOST_WORTH`](crate::table::Entry::MOST_WORTH).
    #[inline(always)]
    fn worth(&self, _wins: bool, states: u64) -> u32 {
        u64::BITS - states.leading_zeros()
    }

    /// Whether a position is probably lost once `tried` moves have failed or been left to other
    /// threads. Only then does a thread pass over a move that another is searching.
    #[inline(always)]
    fn looks_lost(&self, _scratch: &Self::Scratch, _next: Self::Move, tried: u32) -> bool {
        tried > 0
    }

    /// Whether another thread has found an expanded position [undecided](Step::Undecided), as a fresh
    /// expansion then would. This thread stops its work there, and enters the position anew.
    #[inline(always)]
    fn is_given_up(&self, _scratch: &Self::Scratch) -> bool {
        false
    }

    /// How many searches take turns on one thread, with a table of this size. Each has its own
    /// [`Learning`](Self::Learning), and passes the turn on while it waits for memory. They part as
    /// threads do, so this suits a game in which threads add few states.
    fn searches_per_thread(&self, _table_bytes: u64) -> usize {
        1
    }

    /// Text that fixes what every key means: the game, the root, the key encoding, and any setting
    /// that they depend on. Only a game that has one can use a [checkpoint](crate::run::Checkpoint).
    fn identity(&self) -> Option<String> {
        None
    }

    /// The heap memory that one position and its key hold.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// The most heap memory that one [`Scratch`](Self::Scratch) holds.
    fn scratch_bytes(&self) -> usize {
        0
    }

    /// Runs a slice of the search, compiled for the instructions that the game uses.
    #[inline(always)]
    fn dispatch<R>(&self, backend: Backend, task: impl FnOnce() -> R) -> R {
        backend.dispatch(task)
    }
}

/// What [`Knowledge::expand`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step<P> {
    /// The player to move wins.
    Won,
    /// The player to move loses.
    Lost,
    /// Try the children just yielded, and if none wins, expand again. With several threads, some of
    /// them may still be undecided by then.
    More,
    /// The position is lost unless a child yielded, now or before, wins.
    Last,
    /// Solve this other position, then expand again with [`Node::answer`]. No chain of questions
    /// may lead back to its start.
    Ask(P),
    /// Give the position up for now. Its parent drops the children that it has not yet settled, and
    /// is expanded again: it must yield them once more, this one too, before [`Last`](Self::Last).
    /// A position that no move led to is itself expanded again.
    Undecided,
}

/// What an expansion has asked the memory for, about its children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Asked {
    Nothing,
    Buckets,
    FilterWords,
}

/// A position that is being expanded, with all that [`Knowledge::expand`] may use.
pub struct Node<'a, K: Knowledge> {
    /// The position. It may be reduced to one with the same outcome and no other moves.
    pub position: &'a mut K::Position,
    /// This position's working space, which holds leftovers at the [first](Self::is_fresh) call.
    pub scratch: &'a mut K::Scratch,
    /// This thread's working space.
    pub learning: &'a mut K::Learning,
    pub(super) game: &'a K,
    pub(super) table: &'a Table<K::Key>,
    pub(super) children: &'a mut Children<K>,
    pub(super) stats: &'a mut Stats,
    pub(super) winner: Option<K::Move>,
    pub(super) asked: Asked,
    pub(super) is_batch_open: bool,
    /// Whether some child's key was wider than the layout, which ends the search.
    pub(super) has_wide_key: bool,
    pub(super) parent: Option<(&'a K::Scratch, K::Move)>,
    pub(super) fresh: bool,
    pub(super) needs_move: bool,
    pub(super) sorting: Option<&'a mut Sorting<K>>,
    pub(super) ply: usize,
    pub(super) answer: bool,
}

impl<'a, K: Knowledge> Node<'a, K> {
    /// Yields the legal move `mv`. `child` is what it leaves, or a position with the same outcome.
    #[inline(always)]
    pub fn push(&mut self, mv: K::Move, child: K::Position) {
        let Some(hashed) = self.hash(&child) else { return };
        self.table.prefetch_hashed(&hashed);
        self.children.push(Child { mv, position: child, hashed });
    }

    /// As [`push`](Self::push), but returns `true` if the table holds `child` as lost. The caller
    /// then returns [`Step::Won`], and need not build the other children.
    ///
    /// With [rare losses](Layout::with_rare_losses), most children cost no access to the table here.
    #[inline(always)]
    pub fn push_unless_lost(&mut self, mv: K::Move, child: K::Position) -> bool {
        let Some(hashed) = self.hash(&child) else { return false };
        if self.table.may_be_lost(&hashed)
            && self.stats.probe(self.table, &hashed).is_some_and(|entry| !entry.wins())
        {
            self.winner = Some(mv);
            return true;
        }
        self.children.push(Child { mv, position: child, hashed });
        self.asked = Asked::Nothing;
        false
    }

    /// Yields `count` moves from `next`, in a game with [rare losses](Layout::with_rare_losses). The
    /// search first asks only the filter whether one leaves a lost position. An expansion that scans
    /// does not push, and scans 64 moves at most.
    #[inline(always)]
    pub(crate) fn scan(&mut self, count: u32, mut next: impl FnMut() -> (K::Move, K::Position)) {
        let (game, table, mut all_fit) = (self.game, self.table, true);
        self.children.extend(
            count as usize,
            #[inline(always)]
            || {
                let (mv, position) = next();
                let (hashed, fits) = table.hash_and_check(game.key(&position));
                all_fit &= fits;
                table.prefetch_filter(&hashed);
                Child { mv, position, hashed }
            },
        );
        self.has_wide_key |= !all_fit;
        self.asked = Asked::FilterWords;
    }

    /// Whether one of the last `count` children `is_lost`. The caller then returns [`Step::Won`].
    #[inline(always)]
    pub(crate) fn wins_by_latest(
        &mut self,
        count: u32,
        is_lost: impl Fn(&K::Position) -> bool,
    ) -> bool {
        let latest = &self.children[self.children.len() - count as usize..];
        self.winner = latest.iter().find(|child| is_lost(&child.position)).map(|child| child.mv);
        self.winner.is_some()
    }

    /// After a [scan](Self::scan) and [`Step::More`], has the next expansion come before any child is
    /// entered, and add to the same batch.
    #[inline(always)]
    pub(crate) fn continue_batch(&mut self) {
        self.is_batch_open = true;
    }

    #[inline(always)]
    fn hash(&mut self, child: &K::Position) -> Option<Hashed<K::Key>> {
        let hashed = self.table.hash(self.game.key(child));
        if hashed.is_none() {
            self.has_wide_key = true;
        }
        hashed
    }

    /// Whether the player to move wins the position with this key, if the table knows.
    #[inline(always)]
    pub fn look_up(&self, key: &K::Key) -> Option<bool> {
        self.table.probe(key).map(|entry| entry.wins())
    }

    /// Starts to fetch what [`look_up`](Self::look_up) will read.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: &K::Key) {
        self.table.prefetch(key);
    }

    /// Counts a use of `shortcut`.
    #[inline(always)]
    pub fn count(&mut self, shortcut: Shortcut) {
        self.stats.cutoffs.add(shortcut, 1);
    }

    /// The counters of this thread's shortcuts.
    #[inline(always)]
    pub fn cutoffs(&mut self) -> &mut Cutoffs {
        &mut self.stats.cutoffs
    }

    /// Whether this is the first call for the position.
    #[inline(always)]
    pub fn is_fresh(&self) -> bool {
        self.fresh
    }

    /// The working space of the position before, and the move made there. A root has none, nor has
    /// a position that was asked about.
    #[inline(always)]
    pub fn parent(&self) -> Option<(&'a K::Scratch, K::Move)> {
        self.parent
    }

    /// Whether a winning move is wanted. After [`Step::Won`] the search then tries every legal move
    /// in turn, so yielding children is often quicker.
    #[inline(always)]
    pub fn needs_move(&self) -> bool {
        self.needs_move
    }

    /// Whether a [`Sorter`] will reorder each batch, so that all moves belong in one.
    #[inline(always)]
    pub fn is_sorted(&self) -> bool {
        self.sorting.is_some()
    }

    /// Has the sorter, if there is one, put `items` in the order of their moves. This is for a game
    /// that makes more of an order than to try moves in it. Its batches then stay as they are.
    #[inline(always)]
    pub(crate) fn sort<T>(&mut self, items: &mut [T], move_of: impl Fn(&T) -> K::Move) {
        if let Some(sorting) = &mut self.sorting {
            let last = self.parent.map(|(_, mv)| mv);
            sorting.is_by_game = true;
            sorting.sort((self.game, self.position, self.ply, last), items, move_of);
        }
    }

    /// Whether the player to move wins the position of the latest [`Step::Ask`].
    #[inline(always)]
    pub fn answer(&self) -> bool {
        self.answer
    }
}

/// A move order that replaces the game's own in the fast search. Each thread has its own.
pub trait Sorter<G: Game>: Send {
    /// Permutes `moves`, best first. `last` led to `position`, which is `ply` moves from the root.
    fn sort(
        &mut self,
        game: &G,
        position: &G::Position,
        ply: usize,
        last: Option<G::Move>,
        moves: &mut [G::Move],
    );

    /// Hears that `mv` wins `position`.
    fn won(
        &mut self,
        _game: &G,
        _position: &G::Position,
        _ply: usize,
        _last: Option<G::Move>,
        _mv: G::Move,
    ) {
    }
}
