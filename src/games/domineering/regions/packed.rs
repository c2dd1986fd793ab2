//! A set of cells in one 128-bit word: moves, flood fill, cropping and the eight symmetries.

use crate::bits::Bits;
use crate::games::domineering::{Board, Cell, Player};

/// How many of the bits stand for cells.
const CELL_BITS: u32 = 120;

/// The stride at which a row is a byte, so that reflecting and transposing take a few instructions.
const BYTE: u32 = 8;

/// The empty cells of a small board.
///
/// Cell `(row, column)` is bit `stride * row + column`, and the top byte is the stride. The stride
/// exceeds the width, so a shift by one never carries a cell onto another row's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(8))]
pub(crate) struct Packed(u128);

/// A set that touches the top and the left of its frame, at the stride that its size prescribes.
///
/// Two sets are shifts of each other exactly when they crop to the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cropped {
    pub(crate) packed: Packed,
    pub(crate) height: u32,
    pub(crate) width: u32,
}

impl Packed {
    /// No cells.
    pub(crate) const EMPTY: Self = Self((BYTE as u128) << CELL_BITS);

    #[inline]
    pub(super) fn new(cells: u128, stride: u32) -> Self {
        Self(cells | u128::from(stride) << CELL_BITS)
    }

    /// The stride of a cropped set of this size.
    #[inline]
    pub(super) fn stride_for(height: u32, width: u32) -> u32 {
        if width < BYTE && height * BYTE <= CELL_BITS { BYTE } else { width + 1 }
    }

    /// Packs a cropped board, if it fits both as it is and transposed. All its parts then do too.
    pub(crate) fn of(board: &Board) -> Option<Self> {
        let (height, width) = (board.rows() as u32, board.columns() as u32);
        (height * width + height.max(width) - 1 <= CELL_BITS).then(|| {
            let stride = Self::stride_for(height, width);
            let bit = |cell: &Cell| 1 << (stride * cell.row as u32 + cell.column as u32);
            Self::new(board.cells().iter().map(bit).sum(), stride)
        })
    }

    #[inline]
    pub(crate) fn cells(self) -> u128 {
        self.0 & u128::below(CELL_BITS)
    }

    #[inline]
    pub(crate) fn stride(self) -> u32 {
        (self.0 >> CELL_BITS) as u32
    }

    /// Other cells in the same frame.
    #[inline]
    pub(crate) fn with_cells(self, cells: u128) -> Self {
        Self::new(cells, self.stride())
    }

    /// The distance in bits between the two cells of one of `player`'s dominoes.
    #[inline]
    pub(crate) fn step(self, player: Player) -> u32 {
        match player {
            Player::Left => self.stride(),
            Player::Right => 1,
        }
    }

    /// The top or left cell of each of `player`'s moves.
    #[inline]
    pub(crate) fn moves(self, player: Player) -> u128 {
        self.cells() & self.cells() >> self.step(player)
    }

    /// The cells that some move of `player` covers.
    #[inline]
    pub(crate) fn reach(self, player: Player) -> u128 {
        self.moves(player) | self.moves(player) << self.step(player)
    }

    /// The cells that both players can cover.
    #[inline]
    pub(crate) fn junctions(self) -> u128 {
        self.reach(Player::Left) & self.reach(Player::Right)
    }

    /// `set` and the empty cells that share an edge with it.
    #[inline]
    pub(super) fn spread(self, set: u128) -> u128 {
        let stride = self.stride() % 64;
        self.cells() & (set | set << 1 | set >> 1 | set << stride | set >> stride)
    }

    /// The region that holds `seed`. Each round grows it in all four directions at once.
    #[inline]
    pub(super) fn flood(self, seed: u128) -> u128 {
        let mut region = self.spread(seed);
        loop {
            let grown = self.spread(self.spread(region));
            if grown == region || grown == self.cells() {
                return grown;
            }
            region = grown;
        }
    }

    /// The regions of two cells or more, in this frame.
    #[inline]
    pub(super) fn regions(self) -> impl Iterator<Item = Self> {
        let mut rest = self.reach(Player::Left) | self.reach(Player::Right);
        std::iter::from_fn(move || {
            let region = self.with_cells(rest).flood(u128::single(rest.first()?));
            rest ^= region;
            Some(self.with_cells(region))
        })
    }

    /// The rows, top first, as far as the last that has a cell.
    fn rows(self) -> impl Iterator<Item = u128> {
        let stride = self.stride();
        std::iter::successors(Some(self.cells()), move |rest| Some(rest >> stride))
            .take_while(|&rest| rest != 0)
            .map(move |rest| rest & u128::below(stride))
    }

    /// Crops a set that is not empty.
    #[inline]
    pub(crate) fn cropped(self) -> Cropped {
        if self.stride() != BYTE {
            return self.cropped_row_by_row();
        }
        let cells = self.cells() >> (self.cells().trailing_zeros() / BYTE * BYTE);
        let folded = cells.word(0) | cells.word(1);
        let folded = folded | folded >> 32;
        let folded = folded | folded >> 16;
        let columns = (folded | folded >> 8) as u8;
        Cropped {
            packed: Self::new(cells >> (columns.trailing_zeros() % BYTE), BYTE),
            height: cells.ilog2() / BYTE + 1,
            width: columns.ilog2() + 1 - columns.trailing_zeros(),
        }
    }

    fn cropped_row_by_row(self) -> Cropped {
        let rows = || self.rows().skip_while(|&row| row == 0);
        let (height, columns) = rows().fold((0, 0), |(count, all), row| (count + 1, all | row));
        let margin = columns.trailing_zeros();
        let width = columns.ilog2() + 1 - margin;
        let stride = Self::stride_for(height, width);
        let cells = rows().zip(0..).map(|(row, index)| row >> margin << (stride * index)).sum();
        Cropped { packed: Self::new(cells, stride), height, width }
    }
}

/// Moves, bounds and bridges, for all cells at once. Each method is described by its namesake in
/// [`CellSet`](super::CellSet).
impl Packed {
    #[inline]
    pub(super) fn can_move(self, player: Player) -> bool {
        self.moves(player) != 0
    }

    /// The cells that `player`'s opponent can never cover.
    #[inline]
    fn private(self, player: Player) -> Self {
        self.with_cells(self.cells() & !self.reach(player.opponent()))
    }

    /// The most dominoes of `player` that fit at once.
    #[inline]
    fn most_moves(self, player: Player) -> i32 {
        let (step, mut moves, mut count) = (self.step(player), self.moves(player), 0);
        while moves != 0 {
            let firsts = moves & !(moves << step);
            count += firsts.count();
            moves &= !(firsts | firsts << step);
        }
        count as i32
    }

    #[inline]
    pub(super) fn places(self, player: Player, skips_safe: bool) -> (Vec<u32>, usize) {
        let (all, safe) = (self.moves(player), self.private(player).moves(player));
        let skipped = if skips_safe && safe != all { safe } else { 0 };
        let mut places = Vec::with_capacity(all.count() as usize);
        places.extend((all ^ skipped).ones());
        (places, skipped.count() as usize)
    }

    #[inline]
    pub(super) fn after(self, player: Player, place: u32) -> Self {
        self.with_cells(self.cells().without(place).without(place + self.step(player)))
    }

    #[inline]
    pub(super) fn move_score(self, player: Player, place: u32) -> i32 {
        let after = self.after(player, place);
        let mobility = |player| {
            4 * (after.most_moves(player) + after.private(player).most_moves(player))
                + after.moves(player).count() as i32
        };
        mobility(player) - mobility(player.opponent())
    }

    #[inline]
    pub(super) fn lead(self, player: Player) -> i32 {
        self.private(player).most_moves(player) - self.most_moves(player.opponent())
    }

    #[inline]
    pub(super) fn corridor_ends(self) -> Vec<u32> {
        let corridors = Player::BOTH.into_iter().fold(0, |corridors, player| {
            let moves = self.moves(player);
            corridors | moves & moves << self.step(player) & self.private(player).cells()
        });
        (corridors & self.spread(self.spread(self.junctions()))).ones().collect()
    }

    #[inline]
    pub(super) fn bridge(self, place: u32) -> Option<[Self; 3]> {
        let arms = self.with_cells(self.cells().without(place));
        let one = arms.flood(u128::single(arms.cells().first()?));
        let other = arms.cells() ^ one;
        let [arm, rest] = if one.count() <= other.count() { [one, other] } else { [other, one] };
        let parts = [arm, arm.with(place), rest.with(place)];
        (arm != 0).then(|| parts.map(|cells| self.with_cells(cells)))
    }
}

impl Cropped {
    /// The half turn of `cells`, which lie in this bounding box.
    #[inline]
    fn turned(self, cells: u128) -> u128 {
        cells.reverse_bits() >> (u128::BITS - self.packed.stride() * (self.height - 1) - self.width)
    }

    /// `cells`, which lie in this bounding box, upside down.
    #[inline]
    fn flipped(self, cells: u128) -> u128 {
        match self.packed.stride() {
            BYTE => cells.swap_bytes() >> (u128::BITS - BYTE * self.height),
            stride => (0..self.height).fold(0, |above, row| {
                above << stride | cells >> (stride * row) & u128::below(stride)
            }),
        }
    }

    /// The set itself, its half turn and its two reflections, which all have one value.
    #[inline]
    pub(crate) fn images(self) -> [Packed; 4] {
        let cells = self.packed.cells();
        let turned = self.turned(cells);
        [cells, turned, self.flipped(cells), self.flipped(turned)]
            .map(|image| self.packed.with_cells(image))
    }

    #[inline]
    pub(super) fn greatest_image(self) -> Packed {
        let [a, b, c, d] = self.images();
        a.max(b).max(c.max(d))
    }

    /// The image that names the region: the one whose grid is greatest in byte order.
    pub(crate) fn named(self) -> Self {
        // A grid's first cell weighs most, and a number's first bit least: a half turn apart.
        let cells = self.turned(self.greatest_image().cells());
        Self { packed: self.packed.with_cells(cells), ..self }
    }

    #[inline]
    pub(crate) fn transposed(self) -> Self {
        let (height, width) = (self.width, self.height);
        let (old, new) = (self.packed.stride(), Packed::stride_for(height, width));
        let cells = if old == BYTE && new == BYTE {
            transpose_bytes(self.packed.cells().word(0)).into()
        } else {
            self.packed.cells().ones().map(|bit| 1 << (bit % old * new + bit / old)).sum()
        };
        Self { packed: Packed::new(cells, new), height, width }
    }

    /// The one of the eight images that stands for them all, and whether it is a transposed one.
    ///
    /// It is never wider than high, so most sets need not be transposed to find it.
    #[inline]
    pub(super) fn canonical(self) -> (Packed, bool) {
        let upright = || (self.greatest_image(), false);
        let transposed = || (self.transposed().greatest_image(), true);
        match self.height.cmp(&self.width) {
            std::cmp::Ordering::Greater => upright(),
            std::cmp::Ordering::Less => transposed(),
            std::cmp::Ordering::Equal => upright().max(transposed()),
        }
    }

    pub(crate) fn size(self) -> usize {
        self.packed.cells().count() as usize
    }

    /// The greatest of the grids of its four images.
    pub(crate) fn name(self) -> String {
        let Self { packed, height, width } = self.named();
        let mut name = Vec::with_capacity((height * (width + 1)) as usize);
        for row in 0..height {
            let cells = (packed.cells() >> (row * packed.stride())) as u32;
            name.extend((0..width).map(|column| b"#."[(cells >> column & 1) as usize]));
            name.push(b'|');
        }
        name.pop();
        String::from_utf8(name).expect("it is ASCII")
    }

    /// A key that sorts regions of one size as their names do, in which `#` < `.` < `|`.
    pub(crate) fn name_order(self) -> impl Ord + Copy {
        let Self { packed, height, width } = self.named();
        let row = |row| {
            ((packed.cells() >> (row * packed.stride())) as u32).reverse_bits() >> (32 - width)
        };
        let first_and_bar = row(0) << (32 - width) | u32::MAX >> width;
        let cells = (0..height).fold(0, |cells, index| cells << width | u128::from(row(index)));
        (first_and_bar, std::cmp::Reverse(width), cells << (128 - height * width))
    }

    pub(crate) fn to_board(self) -> Board {
        let stride = self.packed.stride();
        let cell = |bit| Cell::new((bit / stride) as usize, (bit % stride) as usize);
        Board::new(self.height as usize, self.width as usize, self.packed.cells().ones().map(cell))
            .expect("120 bits are within a board's limits")
    }
}

/// Transposes an 8 × 8 matrix of bits, by exchanging the corners of blocks of side 2, 4 and 8.
#[inline]
fn transpose_bytes(matrix: u64) -> u64 {
    const EXCHANGES: [(u32, u64); 3] =
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];
    EXCHANGES.into_iter().fold(matrix, |matrix, (distance, corners)| {
        let differences = (matrix ^ matrix >> distance) & corners;
        matrix ^ differences ^ differences << distance
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_of_one_size_sort_by_their_keys_as_by_their_grids() {
        for cells in [1, 2, 5, 10] {
            let all = super::super::Polyominoes::new(cells).unit(0).into_iter();
            let mut regions = Vec::from_iter(all.flat_map(Cropped::with_transpose));
            regions.sort_by_key(|region| region.name_order());
            let grids =
                Vec::from_iter(regions.iter().map(|region| region.named().to_board().to_string()));
            assert!(grids.is_sorted_by(|one, next| one < next));
            assert!(regions.iter().map(|region| region.name()).eq(grids));
        }
    }

    /// Boards on either side of each change of stride, with a pattern that has no symmetry.
    fn boards() -> impl Iterator<Item = Board> {
        [(3, 4), (7, 7), (8, 7), (8, 8), (15, 7), (16, 2), (11, 10), (40, 2), (2, 40), (1, 60)]
            .into_iter()
            .map(|(rows, columns)| {
                let board = Board::rectangle(rows, columns).unwrap();
                board.keeping(|cell| (cell.row * cell.row + 3 * cell.column) % 7 != 3).cropped()
            })
    }

    #[test]
    fn packing_and_transposing_agree_with_the_list_of_cells() {
        for board in boards() {
            let cropped = Packed::of(&board).unwrap().cropped();
            assert_eq!(cropped.to_board(), board);
            assert_eq!(cropped.transposed().to_board(), board.transposed());
        }
    }

    #[test]
    fn all_eight_images_have_one_canonical_form() {
        for board in boards() {
            let cropped = Packed::of(&board).unwrap().cropped();
            let (form, transposed) = cropped.canonical();
            for image in cropped.images() {
                assert_eq!(image.cropped().canonical(), (form, transposed), "{board}");
                assert_eq!(
                    image.cropped().transposed().canonical(),
                    (form, !transposed),
                    "{board}"
                );
            }
        }
    }

    #[test]
    fn flood_fill_finds_the_regions_of_the_list_of_cells() {
        for board in boards() {
            let regions = Packed::of(&board).unwrap().regions();
            let found: Vec<Board> = regions.map(|region| region.cropped().to_board()).collect();
            let listed = board.regions().into_iter().filter(|region| region.cells().len() > 1);
            assert_eq!(found, listed.map(|region| region.cropped()).collect::<Vec<_>>(), "{board}");
        }
    }
}
