//! From each light's column and row bits to each tile's run of entries.

use super::{
    DepthRange, Entry, Lookup, TileLists,
    masks::{LightTileMasks, SPAN, lanes_from},
};
use crate::{
    Passes, Records, View,
    lanes::{Ints, Kernel, Lanes, MAX_WIDTH, Mask, SimdLevel},
};

/// Sorts records into tiles, as the games' organize program does.
///
/// Keep it between frames: one no larger than the last allocates nothing.
#[derive(Debug, Default)]
pub struct Organizer {
    simd: SimdLevel,
    masks: LightTileMasks,
    candidates: Candidates,
    any_depth: Vec<DepthRange>,
    lists: TileLists,
}

impl Organizer {
    /// An organizer on the given instructions. The lists are the same on all.
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, ..Self::default() }
    }

    /// The lists of `records`, which were packed for `view`. `opaque` holds the depths of each
    /// tile's opaque surfaces; without it, a tile may have them anywhere. `passes` decides whether
    /// a shadowed light can have bit 31.
    ///
    /// # Panics
    /// If `opaque` has not one range a tile, or there are over 65,535 records of a kind.
    pub fn organize(
        &mut self,
        records: &Records,
        view: &View,
        opaque: Option<&[DepthRange]>,
        passes: Passes,
    ) -> &TileLists {
        assert!(opaque.is_none_or(|ranges| ranges.len() == view.tile_count()));
        assert!(records.points.len().max(records.spots.len()) <= u16::MAX.into());
        self.simd.run(Organize { organizer: self, records, view, opaque, passes });
        &self.lists
    }

    /// The lists that were made last.
    pub fn lists(&self) -> &TileLists {
        &self.lists
    }
}

struct Organize<'a> {
    organizer: &'a mut Organizer,
    records: &'a Records,
    view: &'a View,
    opaque: Option<&'a [DepthRange]>,
    passes: Passes,
}

impl Kernel for Organize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Self { organizer, records, view, opaque, passes } = self;
        let Organizer { masks, candidates, any_depth, lists, .. } = organizer;
        let [columns, rows] = view.tile_grid();
        masks.update(zero, records, view, passes);
        candidates.make_room(masks.padded);
        any_depth.resize(columns, DepthRange { near: 0.0, far: f32::MAX });
        lists.lookup.resize(columns * rows, Lookup::default());
        lists.counter = 0;

        for row in 0..rows {
            let opaque = opaque.map_or(&any_depth[..], |all| &all[row * columns..][..columns]);
            for (span, opaque) in opaque.chunks(SPAN).enumerate() {
                candidates.choose(zero, masks, records.points.len(), row, span);
                let room = lists.counter + candidates.count * opaque.len() + MAX_WIDTH;
                if lists.pool.len() < room {
                    lists.pool.resize(room, 0);
                }
                let tiles = Tiles { first: row * columns + span * SPAN, opaque };
                // One vector stays in registers, which is the case of the games' own frames.
                match (candidates.count.div_ceil(F::WIDTH), candidates.vector(zero, 0)) {
                    (0, only) => tiles.list(
                        0,
                        #[inline(always)]
                        |_| only,
                        lists,
                    ),
                    (1, only) => tiles.list(
                        1,
                        #[inline(always)]
                        |_| only,
                        lists,
                    ),
                    (vectors, _) => {
                        tiles.list(
                            vectors,
                            #[inline(always)]
                            |index| candidates.vector(zero, index),
                            lists,
                        );
                    }
                }
            }
        }
    }
}

/// The lights that reach one span of one row, points first.
#[derive(Debug, Default)]
struct Candidates {
    count: usize,
    point_count: usize,
    columns: Vec<u32>,
    entries: Vec<u32>,
    near: Vec<u32>,
    far: Vec<u32>,
}

impl Candidates {
    fn make_room(&mut self, lights: usize) {
        for array in [&mut self.columns, &mut self.entries, &mut self.near, &mut self.far] {
            array.resize(lights + MAX_WIDTH, 0);
        }
    }

    #[inline(always)]
    fn choose<F: Lanes>(
        &mut self,
        zero: F,
        masks: &LightTileMasks,
        points: usize,
        row: usize,
        span: usize,
    ) {
        let column_words = &masks.spans[0][span * masks.padded..][..masks.padded];
        let row_words = &masks.spans[1][row / SPAN * masks.padded..][..masks.padded];
        let (none, row_bit) = (zero.splat_int(0), zero.splat_int(1 << (row % SPAN)));
        let (mut count, mut point_count) = (0, 0);
        for at in (0..masks.padded).step_by(F::WIDTH) {
            let columns = zero.load_ints(&column_words[at..]);
            let in_row = zero.load_ints(&row_words[at..]) & row_bit;
            let chosen = !in_row.equals(none) & !columns.equals(none);
            columns.compress(chosen).store(&mut self.columns[count..]);
            zero.load_ints(&masks.entries[at..]).compress(chosen).store(&mut self.entries[count..]);
            zero.load(&masks.near[at..]).bits().compress(chosen).store(&mut self.near[count..]);
            zero.load(&masks.far[at..]).bits().compress(chosen).store(&mut self.far[count..]);
            count += chosen.to_bits().count_ones() as usize;
            point_count += (chosen.to_bits() & !lanes_from(points, at)).count_ones() as usize;
        }
        none.store(&mut self.columns[count..]);
        (self.count, self.point_count) = (count, point_count);
    }

    #[inline(always)]
    fn vector<F: Lanes>(&self, zero: F, index: usize) -> Lights<F> {
        let at = index * F::WIDTH;
        Lights {
            columns: zero.load_ints(&self.columns[at..]),
            entries: zero.load_ints(&self.entries[at..]),
            near: F::with_bits(zero.load_ints(&self.near[at..])),
            far: F::with_bits(zero.load_ints(&self.far[at..])),
            spots: lanes_from(self.point_count, at),
        }
    }
}

/// One vector of candidates.
#[derive(Clone, Copy)]
struct Lights<F: Lanes> {
    columns: F::Ints,
    entries: F::Ints,
    near: F,
    far: F,
    /// A bit for each lane that holds a spot.
    spots: u32,
}

/// One span of one row.
struct Tiles<'a> {
    first: usize,
    opaque: &'a [DepthRange],
}

impl Tiles<'_> {
    #[inline(always)]
    fn list<F: Lanes>(
        &self,
        vectors: usize,
        lights: impl Fn(usize) -> Lights<F>,
        lists: &mut TileLists,
    ) {
        let pool = &mut lists.pool[..];
        let mut counter = lists.counter;
        let lookups: &mut [[u32; 3]] = bytemuck::cast_slice_mut(&mut lists.lookup[self.first..]);
        let mut column_bit = lights(0).columns.splat(1);
        for (lookup, range) in lookups.iter_mut().zip(self.opaque) {
            let first = counter as u32;
            let mut all = 0;
            let mut opaque = 0;
            for vector in 0..vectors {
                let Lights { columns, entries, near, far, spots } = lights(vector);
                let listed = !(columns & column_bit).equals(columns.splat(0));
                // With many vectors this test would be a toss-up, and dearer than the work.
                if vectors == 1 && !listed.any() {
                    break;
                }
                let overlaps = listed
                    & near.at_most(near.splat(range.far))
                    & far.splat(range.near).at_most(far);
                let marked = entries | entries.splat(Entry::OPAQUE as i32);
                F::Ints::select(overlaps, marked, entries)
                    .compress(listed)
                    .store(&mut pool[counter..]);
                counter += listed.to_bits().count_ones() as usize;
                all += count_by_kind(listed.to_bits(), spots);
                opaque += count_by_kind(overlaps.to_bits(), spots);
            }
            *lookup = [first, all, opaque];
            column_bit = column_bit << 1;
        }
        lists.counter = counter;
    }
}

/// Points in the low half and spots in the high, as a [`Lookup`]'s words hold them.
#[inline(always)]
fn count_by_kind(lanes: u32, spots: u32) -> u32 {
    (lanes & !spots).count_ones() | (lanes & spots).count_ones() << 16
}
