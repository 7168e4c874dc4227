//! How alike two lights are.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use glam::Vec3;
use rayon::prelude::*;
use soulslight_formats::btl::{Light, LightKind};

/// A light that changed its type is the same light only within this many metres.
const RETYPED_WITHIN: f32 = 2.0;

/// Two lights can be one only if they share one of these.
pub(super) const KEYS: [fn(&Traits) -> Option<u64>; 4] =
    [Traits::id_and_name, Traits::own_id, Traits::id_and_place, Traits::name_and_place];

/// What pairing needs of a light. Hashes stand for the longer values.
pub(super) struct Traits {
    /// The same for lights that are [equal](Light::equal).
    pub whole: u64,
    /// `None` for an id of zeros.
    id: Option<u64>,
    name: u64,
    kind: LightKind,
    position: Vec3,
    /// Its record, less its id and its position.
    words: [u32; 60],
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Traits {
    pub fn of_all(lights: &[Light]) -> Vec<Self> {
        lights.par_iter().with_min_len(1024).map(Self::of).collect()
    }

    fn of(light: &Light) -> Self {
        let rest = Light { id: [0; 16], position: [0.0; 3], ..light.clone() };
        let words: [u32; 60] = bytemuck::cast(rest.fixed_bytes());
        let words = words.map(|word| if word == (-0.0_f32).to_bits() { 0 } else { word });
        // Adding 0 takes the sign off a zero.
        let position = Vec3::from(light.position) + 0.0;
        let place = position.to_array().map(f32::to_bits);
        Self {
            whole: hash((light.id, place, words, &light.name, &light.texture_name)),
            id: (light.id != [0; 16]).then(|| hash(light.id)),
            name: hash(&light.name),
            kind: light.kind,
            position,
            words,
        }
    }

    /// Its position in a form that sorts: by X, then Y, then Z.
    pub fn place(&self) -> [i32; 3] {
        let sortable = |bits: i32| if bits < 0 { bits ^ i32::MAX } else { bits };
        self.position.to_array().map(|value| sortable(value.to_bits().cast_signed()))
    }

    pub fn own_id(&self) -> Option<u64> {
        self.id
    }

    pub fn id_and_name(&self) -> Option<u64> {
        Some(hash((self.id, self.name)))
    }

    fn id_and_place(&self) -> Option<u64> {
        Some(hash((self.id, self.place())))
    }

    fn name_and_place(&self) -> Option<u64> {
        Some(hash((self.name, self.place())))
    }

    pub fn id_name_and_place(&self) -> Option<u64> {
        Some(hash((self.id, self.name, self.place())))
    }

    /// In metres. A position that is not a number is far from every other.
    pub fn distance(&self, other: &Self) -> f32 {
        let is_same = self.place() == other.place();
        if is_same { 0.0 } else { self.position.distance(other.position).min(f32::MAX) }
    }

    /// The way to `other`, in whole centimetres.
    pub fn step(&self, other: &Self) -> [i32; 3] {
        ((other.position - self.position) * 100.0).round().to_array().map(|value| value as i32)
    }

    pub fn could_become(&self, other: &Self) -> bool {
        KEYS.iter().any(|key| key(self).is_some_and(|own| Some(own) == key(other)))
            && (self.kind == other.kind || self.distance(other) <= RETYPED_WITHIN)
    }

    /// One for each value that differs, and more for those that editing seldom changes.
    pub fn unlikeness(&self, other: &Self) -> f32 {
        let values = self.words.iter().zip(&other.words).filter(|(a, b)| a != b).count();
        let seldom = [self.id != other.id, self.name != other.name, self.kind != other.kind];
        (values + 3 * seldom.into_iter().filter(|&differs| differs).count()) as f32
    }
}
