//! Which light of one bank is which of another.

use std::{
    collections::{HashMap, VecDeque},
    hash::{DefaultHasher, Hash, Hasher},
};

use soulslight_formats::btl::Light;

/// A pairing of two lists of lights.
///
/// Ids alone cannot do it: editors copy a light's id with it, and leave a new light's id zero. So
/// lights are paired by more and more lenient likenesses, in order among equals.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Matching {
    /// For each new light, the old one that it was.
    pub old_of_new: Vec<Option<usize>>,
    /// For each old light, the new one that it has become.
    pub new_of_old: Vec<Option<usize>>,
}

type Likeness = fn(&Light) -> Option<u64>;

fn hash(value: impl Hash) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    Some(hasher.finish())
}

fn place(light: &Light) -> [u32; 3] {
    light.position.map(f32::to_bits)
}

const LIKENESSES: [Likeness; 6] = [
    |light| hash((light.fixed_bytes(), &light.name, &light.texture_name)),
    |light| hash((light.id, &light.name, place(light))),
    |light| hash((light.id, &light.name)),
    |light| hash((light.id, place(light))),
    |light| hash((&light.name, place(light))),
    |light| hash(light.id).filter(|_| light.id != [0; 16]),
];

impl Matching {
    /// Pairs `old` with `new`, in about linear time.
    pub fn new(old: &[Light], new: &[Light]) -> Self {
        let mut matching =
            Self { old_of_new: vec![None; new.len()], new_of_old: vec![None; old.len()] };
        // The unchanged start and end first, so that one insertion among equal lights moves none.
        let start = old.iter().zip(new).take_while(|(a, b)| a.same(b)).count();
        let end = old[start..]
            .iter()
            .rev()
            .zip(new[start..].iter().rev())
            .take_while(|(a, b)| a.same(b))
            .count();
        (0..start).for_each(|at| matching.pair(at, at));
        (1..=end).for_each(|back| matching.pair(old.len() - back, new.len() - back));

        for likeness in LIKENESSES {
            let mut waiting: HashMap<u64, VecDeque<usize>> = HashMap::new();
            for (at, key) in unpaired(old, &matching.new_of_old, likeness) {
                waiting.entry(key).or_default().push_back(at);
            }
            for (at, key) in unpaired(new, &matching.old_of_new, likeness) {
                waiting
                    .get_mut(&key)
                    .and_then(VecDeque::pop_front)
                    .inspect(|&was| matching.pair(was, at));
            }
        }
        matching
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.new_of_old[old], self.old_of_new[new]) = (Some(new), Some(old));
    }

    /// Whether the lights that both have are in another order.
    pub fn is_reordered(&self) -> bool {
        !self.old_of_new.iter().flatten().is_sorted()
    }
}

fn unpaired(lights: &[Light], partners: &[Option<usize>], likeness: Likeness) -> Vec<(usize, u64)> {
    (0..lights.len())
        .filter(|&at| partners[at].is_none())
        .filter_map(|at| Some((at, likeness(&lights[at])?)))
        .collect()
}
