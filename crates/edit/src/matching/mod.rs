//! Which light of one bank is which of another.

mod likeness;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use soulslight_formats::btl::Light;

use likeness::{KEYS, Traits};

/// Two pairings whose costs differ by less than this are a tie.
const TIE: f32 = 0.9;
/// The cost of pairing two lights that do not hold the same place in their lists.
const OUT_OF_SLOT: f32 = 1.0;
/// Lights that moved together are as alike as if each had moved this far, in metres.
const GROUP_MOVE: f32 = 3.0;
/// A light that moved further than this, in metres, needs other evidence that it is the same one.
const FAR: f32 = 10.0;
/// About how many pairs are weighed. Past that, a light is weighed against its neighbours only.
const MOST_PAIRS: usize = 1 << 22;

/// A pairing of two lists of lights.
///
/// Ids alone cannot do it: editors copy a light's id with it, and leave a new light's id zero. So
/// changed lights are paired by how alike and how near they are, the likeliest pair first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Matching {
    /// For each new light, the old one that it was.
    pub old_of_new: Vec<Option<usize>>,
    /// For each old light, the new one that it has become.
    pub new_of_old: Vec<Option<usize>>,
    /// The old lights for which another pairing is about as likely.
    pub ties: BTreeSet<usize>,
}

impl Matching {
    /// Pairs `old` with `new`, in about linear time.
    pub fn new(old: &[Light], new: &[Light]) -> Self {
        let mut matching = Self::known(old.len(), vec![None; new.len()]);
        // The unchanged start and end first, so that one insertion among equal lights moves none.
        let start = old.iter().zip(new).take_while(|(a, b)| a.equal(b)).count();
        let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
        let end = ends.take_while(|(a, b)| a.equal(b)).count();
        (0..start).for_each(|at| matching.pair(at, at));
        (1..=end).for_each(|back| matching.pair(old.len() - back, new.len() - back));
        if start + end < old.len().min(new.len()) {
            let (old, new) = (Traits::of_all(old), Traits::of_all(new));
            matching.pair_unchanged(&old, &new);
            matching.pair_unmistakable(&old, &new);
            matching.pair_likeliest(&old, &new);
        }
        matching
    }

    /// The pairing of an edit that knows which of `old_count` lights each new light was.
    pub fn known(old_count: usize, old_of_new: Vec<Option<usize>>) -> Self {
        let mut new_of_old = vec![None; old_count];
        for (new, old) in old_of_new.iter().enumerate() {
            old.inspect(|&old| new_of_old[old] = Some(new));
        }
        Self { old_of_new, new_of_old, ties: BTreeSet::new() }
    }

    /// Also pairs each light that is left over with the one that has taken its place in the list,
    /// however unlike they are.
    pub fn completed(mut self) -> Self {
        self.slots().into_iter().for_each(|(old, new)| self.pair(old, new));
        self
    }

    /// Whether the lights that both have are in another order.
    pub fn is_reordered(&self) -> bool {
        !self.old_of_new.iter().flatten().is_sorted()
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.new_of_old[old], self.old_of_new[new]) = (Some(new), Some(old));
    }

    /// Of several equal lights, each takes the one that keeps the order.
    fn pair_unchanged(&mut self, old: &[Traits], new: &[Traits]) {
        let mut waiting =
            BTreeSet::from_iter(unpaired(&self.new_of_old).map(|at| (old[at].whole, at)));
        let mut expected = 0;
        for (at, light) in new.iter().enumerate() {
            if self.old_of_new[at].is_none() {
                let after = waiting.range((light.whole, expected)..=(light.whole, usize::MAX));
                let before = waiting.range((light.whole, 0)..(light.whole, expected));
                if let Some(&found) = after.chain(before.rev()).next() {
                    waiting.remove(&found);
                    self.pair(found.1, at);
                }
            }
            expected = self.old_of_new[at].unwrap_or(expected) + 1;
        }
    }

    /// Lights that alone have their id, or alone have their id, name and place.
    fn pair_unmistakable(&mut self, old: &[Traits], new: &[Traits]) {
        for key in [Traits::own_id, Traits::id_name_and_place] {
            let (in_old, in_new) = (sole_owners(old, key), sole_owners(new, key));
            for (key, was) in in_old {
                if let Some(&at) = in_new.get(&key)
                    && (self.new_of_old[was], self.old_of_new[at]) == (None, None)
                    && old[was].could_become(&new[at])
                {
                    self.pair(was, at);
                }
            }
        }
    }

    fn pair_likeliest(&mut self, old: &[Traits], new: &[Traits]) {
        let costs = Costs::new(old, new, self.slots());
        let weighed = |(was, at)| Some((costs.of(was, at)?, was, at));
        let mut pairs =
            Vec::from_iter(self.candidates(old, new, &costs).into_iter().filter_map(weighed));
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));

        let named_alone = [old, new].map(|side| sole_owners(side, Traits::id_and_name));
        let paired = self.new_of_old.iter().enumerate().filter_map(|(was, at)| Some((was, (*at)?)));
        let mut order = BTreeMap::from_iter(paired);
        for &(_, was, at) in &pairs {
            if (self.new_of_old[was], self.old_of_new[at]) != (None, None) {
                continue;
            }
            let keeps_order = order.range(..was).next_back().is_none_or(|(_, &before)| before < at)
                && order.range(was..).next().is_none_or(|(_, &after)| at < after);
            let is_named_alone = old[was].id_and_name().is_some_and(|key| {
                named_alone.each_ref().map(|side| side.get(&key)) == [Some(&was), Some(&at)]
            });
            if keeps_order || is_named_alone || old[was].distance(&new[at]) <= FAR {
                self.pair(was, at);
                order.insert(was, at);
            }
        }
        self.find_ties(&pairs, &costs);
    }

    /// A pair that was passed over is a tie if taking it, and swapping partners, costs no more.
    fn find_ties(&mut self, pairs: &[(f32, usize, usize)], costs: &Costs<'_>) {
        for &(cost, was, at) in pairs {
            let (partner, rival) = (self.new_of_old[was], self.old_of_new[at]);
            let taken =
                [partner.and_then(|it| costs.of(was, it)), rival.and_then(|it| costs.of(it, at))];
            let swapped = rival.zip(partner).map_or(Some(0.0), |(was, at)| costs.of(was, at));
            if partner != Some(at)
                && taken != [None; 2]
                && swapped.is_some_and(|it| cost + it < taken.iter().flatten().sum::<f32>() + TIE)
            {
                self.ties.extend(rival.into_iter().chain([was]));
            }
        }
    }

    /// The unpaired lights that have something in common, as old and new indices.
    fn candidates(&self, old: &[Traits], new: &[Traits], costs: &Costs<'_>) -> Vec<(usize, usize)> {
        let lights = unpaired(&self.new_of_old)
            .map(|at| (&old[at], false, at))
            .chain(unpaired(&self.old_of_new).map(|at| (&new[at], true, at)));
        let mut lights = Vec::from_iter(lights);
        let window = (MOST_PAIRS / lights.len().max(1)).max(4);
        let mut found = Vec::from_iter(costs.slots.iter().map(|(&was, &at)| (was, at)));
        for key in KEYS {
            lights.sort_unstable_by_key(|&(light, is_new, at)| {
                (key(light), light.place(), at, is_new)
            });
            let groups = lights.chunk_by(|a, b| key(a.0) == key(b.0));
            for group in groups.filter(|group| key(group[0].0).is_some()) {
                for (start, &(_, is_new, one)) in group.iter().enumerate() {
                    let others = group[start..].iter().take(window).filter(|it| it.1 != is_new);
                    found.extend(others.map(|it| if is_new { (it.2, one) } else { (one, it.2) }));
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Where runs of unpaired lights follow the same pair and are equally long: their lights, in
    /// order, as old and new indices.
    fn slots(&self) -> Vec<(usize, usize)> {
        let run = |partners: &[Option<usize>], start: usize| {
            start..start + partners[start..].iter().take_while(|it| it.is_none()).count()
        };
        let after_pairs = self.new_of_old.iter().enumerate();
        let starts =
            after_pairs.filter_map(|(was, at)| Some((was + 1, (*at)? + 1))).chain([(0, 0)]);
        starts
            .map(|(was, at)| (run(&self.new_of_old, was), run(&self.old_of_new, at)))
            .filter(|(old, new)| old.len() == new.len())
            .flat_map(|(old, new)| old.zip(new))
            .collect()
    }
}

/// How unlikely it is that one light became another.
struct Costs<'a> {
    old: &'a [Traits],
    new: &'a [Traits],
    /// For an old light, the new one that holds its place in the list.
    slots: HashMap<usize, usize>,
    /// How many of those pairs moved by each step.
    moves: HashMap<[i32; 3], usize>,
}

impl<'a> Costs<'a> {
    fn new(old: &'a [Traits], new: &'a [Traits], slots: Vec<(usize, usize)>) -> Self {
        let mut moves = HashMap::default();
        slots.iter().for_each(|&(was, at)| *moves.entry(old[was].step(&new[at])).or_default() += 1);
        Self { old, new, slots: slots.into_iter().collect(), moves }
    }

    fn of(&self, was: usize, at: usize) -> Option<f32> {
        let (old, new) = (&self.old[was], &self.new[at]);
        let distance = old.distance(new);
        let (distance, slot_cost) = match self.slots.get(&was) == Some(&at) {
            true if self.moves[&old.step(new)] > 1 => (distance.min(GROUP_MOVE), 0.0),
            true => (distance, 0.0),
            false => (distance, OUT_OF_SLOT),
        };
        old.could_become(new).then(|| old.unlikeness(new) + (1.0 + distance).log2() + slot_cost)
    }
}

fn unpaired(partners: &[Option<usize>]) -> impl Iterator<Item = usize> {
    (0..partners.len()).filter(|&at| partners[at].is_none())
}

/// The index of each light that alone has its key.
fn sole_owners(lights: &[Traits], key: fn(&Traits) -> Option<u64>) -> HashMap<u64, usize> {
    let mut owners = HashMap::default();
    for (at, key) in lights.iter().enumerate().filter_map(|(at, light)| Some((at, key(light)?))) {
        owners.entry(key).and_modify(|owner| *owner = None).or_insert(Some(at));
    }
    owners.into_iter().filter_map(|(key, owner)| Some((key, owner?))).collect()
}
