//! Captured tile lists: their own invariants, then ours for the same records, tile by tile.

use soulslight_engine::{
    Entry, Lookup, Organizer, PointRecord, Records, SpotRecord, TILE_SIZE, TileLists,
};

use super::{Capture, Description, Verdict, Weight};

/// Counts the tiles that show each kind of difference, and keeps the first of each.
struct Tally {
    columns: usize,
    kinds: Vec<(Weight, &'static str, String, Vec<usize>)>,
}

impl Tally {
    fn note(
        &mut self,
        weight: Weight,
        what: &'static str,
        tile: usize,
        detail: impl FnOnce() -> String,
    ) {
        match self.kinds.iter_mut().find(|kind| (kind.0, kind.1) == (weight, what)) {
            Some((.., tiles)) if tiles.last() == Some(&tile) => {}
            Some((.., tiles)) => tiles.push(tile),
            None => self.kinds.push((weight, what, detail(), vec![tile])),
        }
    }

    fn tell(self, verdict: &mut Verdict) {
        for (weight, what, detail, tiles) in self.kinds {
            let (column, row) = (tiles[0] % self.columns, tiles[0] / self.columns);
            let others = if tiles.len() > 1 {
                format!(" and {} more", tiles.len() - 1)
            } else {
                String::new()
            };
            verdict.add(weight, format!("tile {column},{row}{others}: {what} ({detail})"));
        }
    }
}

pub(super) fn compare(capture: &Capture, description: &Description, verdict: &mut Verdict) {
    let Some((lookup, entries)) = &capture.lists else {
        return verdict.unchecked.push("tile lists: there is no lookup.bin and no indices.bin");
    };
    let view = &description.settings.view;
    let mut tally = Tally { columns: view.tile_grid()[0], kinds: Vec::new() };
    check_runs(lookup, entries.len(), &mut tally, verdict);
    if capture.depths.is_none() {
        verdict.unchecked.push("bit 31 against the depths: there is no depth.exr");
    }

    // Ours as they are, and with every light shrunk and grown by what is not known for sure.
    let [tight, ours, loose] = [-1.0, 0.0, 1.0].map(|doubt| {
        let ranges = capture.depths.as_ref().map(|(ranges, _)| &ranges[..]);
        Organizer::default()
            .organize(&resized(capture, doubt), view, ranges, description.passes)
            .clone()
    });
    let counts = [capture.points.as_ref().map(Vec::len), capture.spots.as_ref().map(Vec::len)];
    for (tile, found) in lookup.iter().enumerate() {
        let Some(run) =
            entries.get(found.first as usize..).and_then(|rest| rest.get(..length(found)))
        else {
            continue;
        };
        let (points, spots) = run.split_at(found.points.into());
        let corner = [tile % tally.columns, tile / tally.columns];
        let whole = (0..2).all(|axis| (corner[axis] + 1) * TILE_SIZE <= view.size[axis] as usize);
        type Part = fn(&TileLists, usize) -> &[Entry];
        let parts = [
            ("point", points, found.opaque_points, TileLists::points as Part),
            ("spot", spots, found.opaque_spots, TileLists::spots),
        ];
        for ((kind, found, opaque, part), count) in parts.into_iter().zip(counts) {
            let mut run = Run { tally: &mut tally, tile, kind, found, sorted: found.to_vec() };
            run.sorted.sort_by_key(|entry| entry.record());
            run.check(opaque, count);
            if let Some(count) = count {
                let depths = capture.depths.as_ref().map(|(_, full)| full[tile]);
                run.compare(
                    [&tight, &ours, &loose].map(|lists| part(lists, tile)),
                    count,
                    whole,
                    depths,
                );
            }
        }
        verdict.tiles += 1;
    }
    tally.tell(verdict);
}

fn length(tile: &Lookup) -> usize {
    usize::from(tile.points) + usize::from(tile.spots)
}

/// Runs may lie in any order, but together they must fill the pool up to its counter.
fn check_runs(lookup: &[Lookup], counter: usize, tally: &mut Tally, verdict: &mut Verdict) {
    let total: usize = lookup.iter().map(length).sum();
    if total != counter {
        verdict.add(
            Weight::Fault,
            format!("the tiles' counts add up to {total}, but the counter is {counter}"),
        );
    }
    let mut order: Vec<usize> =
        (0..lookup.len()).filter(|&tile| length(&lookup[tile]) > 0).collect();
    order.sort_by_key(|&tile| lookup[tile].first);
    let mut end = 0;
    for tile in order {
        let first = lookup[tile].first as usize;
        if first != end {
            tally.note(Weight::Fault, "its run does not begin where another ends", tile, || {
                format!("at entry {first}, not {end}")
            });
        }
        end = first + length(&lookup[tile]);
    }
}

/// The captured records, grown or shrunk by `doubt` from -1 to 1. A spot's tests are known, so its
/// doubt is only rounding; how a point is tested against a tile is not.
fn resized(capture: &Capture, doubt: f32) -> Records {
    let point =
        |point: &PointRecord| PointRecord { radius: point.radius * (1.0 + 0.5 * doubt), ..*point };
    let spot = |spot: &SpotRecord| {
        let margin = doubt * (1e-3 + 1e-4 * spot.max_depth.abs());
        let [x, y, z, radius] = spot.cull_sphere;
        let (min_depth, max_depth) = (spot.min_depth - margin, spot.max_depth + margin);
        SpotRecord { cull_sphere: [x, y, z, radius + margin], min_depth, max_depth, ..*spot }
    };
    let mut records = Records::default();
    records.points.extend(capture.points.iter().flatten().map(point));
    records.spots.extend(capture.spots.iter().flatten().map(spot));
    records
}

/// One tile's entries of one kind.
struct Run<'a> {
    tally: &'a mut Tally,
    tile: usize,
    kind: &'static str,
    found: &'a [Entry],
    sorted: Vec<Entry>,
}

fn entry_of(sorted: &[Entry], record: usize) -> Option<Entry> {
    sorted.binary_search_by_key(&record, |entry| entry.record()).ok().map(|at| sorted[at])
}

impl Run<'_> {
    fn note(&mut self, certain: bool, what: &'static str, record: usize) {
        let weight = if certain { Weight::Fault } else { Weight::StandIn };
        self.tally.note(weight, what, self.tile, || format!("{} record {record}", self.kind));
    }

    fn check(&mut self, opaque: u16, count: Option<usize>) {
        let marked = self.found.iter().filter(|entry| entry.reaches_opaque()).count();
        if marked != usize::from(opaque) {
            let detail = || format!("{opaque} against {marked} {}s", self.kind);
            self.tally.note(
                Weight::Fault,
                "its count of entries with bit 31 is not theirs",
                self.tile,
                detail,
            );
        }
        for at in 0..self.sorted.len() {
            let (entry, record) = (self.sorted[at], self.sorted[at].record());
            let broken = [
                (
                    count.is_some_and(|count| record >= count),
                    "an entry is past the count of records",
                ),
                (entry.0 >> 16 == 0, "an entry has no bit set"),
                (at > 0 && self.sorted[at - 1].record() == record, "a record is listed twice"),
            ];
            broken
                .into_iter()
                .filter(|rule| rule.0)
                .for_each(|(_, what)| self.note(true, what, record));
        }
    }

    /// `whole` says that the tile is all on the screen, and `depths` whether it is all surface.
    fn compare(
        &mut self,
        [tight, ours, loose]: [&[Entry]; 3],
        count: usize,
        whole: bool,
        depths: Option<bool>,
    ) {
        if let Some(at) = self.found.iter().zip(&self.sorted).position(|(a, b)| a != b) {
            self.note(
                false,
                "its entries are not in the order of their records",
                self.found[at].record(),
            );
        }
        for record in ours.iter().map(|entry| entry.record()) {
            if entry_of(&self.sorted, record).is_none() {
                self.note(
                    whole && entry_of(tight, record).is_some(),
                    "it lacks a light that reaches it",
                    record,
                );
            }
        }
        for &found in self.found.iter().filter(|entry| entry.record() < count) {
            let record = found.record();
            let Some(expected) = entry_of(ours, record) else {
                self.note(
                    entry_of(loose, record).is_none(),
                    "it lists a light that does not reach it",
                    record,
                );
                continue;
            };
            if found.slices() != expected.slices() {
                self.note(
                    false,
                    "its slice bits differ, and the game's constants are not known",
                    record,
                );
            }
            let marked =
                |entries: &[Entry]| entry_of(entries, record).is_some_and(Entry::reaches_opaque);
            match (found.reaches_opaque(), expected.reaches_opaque(), depths) {
                (true, false, _) => self.note(
                    !marked(loose) && depths != Some(false),
                    "bit 31 is set and should be clear",
                    record,
                ),
                (false, true, Some(_)) => {
                    self.note(marked(tight), "bit 31 is clear and should be set", record)
                }
                _ => {}
            }
        }
    }
}
