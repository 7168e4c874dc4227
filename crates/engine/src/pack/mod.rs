//! The packer: which lights get a record this frame, and in what order.

mod record;
mod shadows;

use std::fmt;

use glam::Vec3;

use crate::{
    Light, LightRecord, MAX_LIGHTS_PER_PASS, MAX_RECORDS, PerLightRecord, PointRecord, Profile,
    Shape, SpotRecord, View,
    shadow::{Atlas, Face, Region},
};

/// A light fades out over this share of its view distance, but over at most [`MAX_FADE_BAND`].
const FADE_BAND_SHARE: f32 = 0.07;
/// Metres.
const MAX_FADE_BAND: f32 = 10.0;

/// A light whose range comes nearer than this, in metres, is ordered by its radius alone.
const MIN_GAP: f32 = 0.001;

/// What the packer needs to know of a frame.
#[derive(Debug, Clone, Copy)]
pub struct PackSettings {
    /// The game whose rules apply.
    pub profile: &'static Profile,
    /// The camera.
    pub view: View,
    /// X, in stops: a light's colours are scaled by 2^(-exposure weight × X).
    pub exposure_term: f32,
    /// The moment of the lights' flicker, in seconds, or `None` for their mean brightness.
    pub time: Option<f64>,
    /// The world position of the render frame's origin, in metres. Only `ShadowCenterPos` has it.
    pub origin: Vec3,
    /// The layout of the shadow atlas, or `None` for no shadows.
    pub atlas: Option<Atlas>,
}

/// Which of the lights to pack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LightSet {
    /// The lights that the game puts in its buffers.
    Listed,
    /// The lights that are baked into the ambient volumes: diffuse only, with no fade, flicker or
    /// shadow.
    Baked,
}

/// Why a light has no record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unlisted {
    /// The light is directional.
    Directional,
    /// The light is a spot with both angles 0.
    ClosedSpot,
    /// The light is baked, and the listed set was asked for.
    Baked,
    /// The light is not baked, and the baked set was asked for.
    NotBaked,
    /// The light's range does not reach the view.
    OutOfView,
    /// The light is past its view distance.
    FadedOut,
    /// 1,024 other lights of the same kind appear larger.
    CrowdedOut,
}

impl fmt::Display for Unlisted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Directional => "it is directional, and the game makes no light of those",
            Self::ClosedSpot => "it is a spot with both angles 0, which the game leaves off",
            Self::Baked => "it is baked (byte 0xC0): the game holds it in its ambient volumes",
            Self::NotBaked => "it is not baked",
            Self::OutOfView => "its range does not reach the view",
            Self::FadedOut => {
                "it has faded out: it is beyond its view distance plus twice its radius"
            }
            Self::CrowdedOut => "1,024 lights of its kind appear larger, and the buffer is full",
        })
    }
}

impl PackSettings {
    /// A still frame at the game's usual exposure, with its shadows.
    pub fn new(profile: &'static Profile, view: View) -> Self {
        Self {
            profile,
            view,
            exposure_term: profile.exposure.log2(),
            time: None,
            origin: Vec3::ZERO,
            atlas: Some(Atlas::GAME),
        }
    }

    /// Why `light` is not in `set`, whatever other lights there are.
    #[inline]
    pub fn excludes(&self, light: &Light, set: LightSet) -> Option<Unlisted> {
        match (light.shape, light.baked, set) {
            (Shape::Directional, ..) => Some(Unlisted::Directional),
            (Shape::ClosedSpot, ..) => Some(Unlisted::ClosedSpot),
            (_, true, LightSet::Listed) => Some(Unlisted::Baked),
            (_, false, LightSet::Baked) => Some(Unlisted::NotBaked),
            _ if self.view.misses(self.view.to_view(light.position), light.radius) => {
                Some(Unlisted::OutOfView)
            }
            _ if self.fade(light) == 0.0 => Some(Unlisted::FadedOut),
            _ => None,
        }
    }

    /// The distance fade of `light`'s diffuse colour, from 1 (none) to 0.
    #[inline]
    pub fn fade(&self, light: &Light) -> f32 {
        if light.baked {
            return 1.0;
        }
        let past = self.view.to_view(light.position).z - light.fade_depth();
        let band = (FADE_BAND_SHARE * light.view_distance_or_default()).min(MAX_FADE_BAND);
        (1.0 - past / band).clamp(0.0, 1.0)
    }

    /// The factor on both colours of light number `index`, from its exposure weight and flicker.
    #[inline]
    fn brightness(&self, light: &Light, index: u32) -> f32 {
        let weight = light.exposure_weight;
        let exposure = if weight == 0.0 { 1.0 } else { (-weight * self.exposure_term).exp2() };
        let flicker = light.flicker.filter(|_| !light.baked);
        flicker.map_or(exposure, |flicker| exposure * flicker.at(self.time, index))
    }
}

/// One frame's records, each kind from the light that appears largest to the smallest.
///
/// Keep it between frames: packing no more lights than before allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Records {
    /// `g_LightBuffer`, as far as it is used.
    pub points: Vec<PointRecord>,
    /// `g_SpotLightBuffer`, as far as it is used.
    pub spots: Vec<SpotRecord>,
    /// For each point record, the index of its light.
    pub point_lights: Vec<u32>,
    /// For each spot record, the index of its light.
    pub spot_lights: Vec<u32>,
    /// Lights that would have a record but for the limit of 1,024 of a kind.
    pub crowded_out: usize,
    /// How each region of the atlas that is in use is drawn.
    pub faces: Vec<Face>,
    /// For each face, where it lies in the atlas.
    pub regions: Vec<Region>,
    /// The indices of lights that are near enough for a shadow, but found no room for one.
    pub unshadowed: Vec<u32>,
    /// Scratch memory for sorting.
    ranks: Vec<Rank>,
}

impl Records {
    /// Replaces these records with those of `lights` that are in `set`.
    pub fn pack(&mut self, lights: &[Light], settings: &PackSettings, set: LightSet) {
        self.point_lights.clear();
        self.spot_lights.clear();
        for (index, light) in (0..).zip(lights) {
            match (settings.excludes(light, set), light.shape) {
                (Some(_), _) => {}
                (None, Shape::Point) => self.point_lights.push(index),
                (None, _) => self.spot_lights.push(index),
            }
        }
        self.crowded_out = 0;
        for indices in [&mut self.point_lights, &mut self.spot_lights] {
            self.crowded_out += indices.len().saturating_sub(MAX_RECORDS);
            self.ranks.clear();
            self.ranks.extend(
                indices.drain(..).map(|i| Rank::new(&lights[i as usize], &settings.view, i)),
            );
            self.ranks.sort_unstable();
            indices.extend(self.ranks.iter().take(MAX_RECORDS).map(|rank| rank.index()));
        }
        self.fill(
            lights,
            &PackSettings {
                atlas: settings.atlas.filter(|_| set == LightSet::Listed),
                ..*settings
            },
        );
    }

    /// Makes the records of the lights in `point_lights` and `spot_lights`, listed or not.
    ///
    /// # Panics
    /// If an index has no light, or one in `spot_lights` is not an open spot's.
    pub fn fill(&mut self, lights: &[Light], settings: &PackSettings) {
        self.points.clear();
        self.points.extend(
            self.point_lights.iter().map(|&i| record::point(&lights[i as usize], i, settings)),
        );
        self.spots.clear();
        self.spots.extend(
            self.spot_lights.iter().map(|&i| record::spot(&lights[i as usize], i, settings)),
        );
        self.place_shadows(lights, settings);
    }

    /// For each point record and then each spot record, whether it has a shadow this frame.
    pub fn shadowed(&self) -> impl Iterator<Item = bool> {
        let points = self.points.iter().map(PointRecord::is_shadowed);
        points.chain(self.spots.iter().map(SpotRecord::is_shadowed))
    }

    /// The constants of the unshadowed per-light passes that draw all unshadowed points: 1 to 12
    /// records for each pass.
    pub fn per_light_passes(&self) -> impl Iterator<Item = Vec<PerLightRecord>> {
        let mut unshadowed =
            self.points.iter().filter(|record| !record.is_shadowed()).map(PerLightRecord::from);
        std::iter::from_fn(move || {
            let pass: Vec<PerLightRecord> = unshadowed.by_ref().take(MAX_LIGHTS_PER_PASS).collect();
            (!pass.is_empty()).then_some(pass)
        })
    }
}

/// Sorts an index by its light's apparent size, R / (z - R), largest first, and then by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u64);

impl Rank {
    #[inline]
    fn new(light: &Light, view: &View, index: u32) -> Self {
        let size = light.radius / (view.to_view(light.position).z - light.radius).max(MIN_GAP);
        // The bits of a positive number sort as the number does.
        let bits = if size > 0.0 { size.to_bits() } else { 0 };
        Self(u64::from(!bits) << 32 | u64::from(index))
    }

    #[inline]
    fn index(self) -> u32 {
        self.0 as u32
    }
}
