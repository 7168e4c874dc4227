//! The records that the games upload, byte for byte. Each field's comment gives the programs' name.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

/// Each of the game's two record buffers holds this many.
pub const MAX_RECORDS: usize = 1024;
/// The `LightType` of a light that has no shadow this frame.
const UNSHADOWED: f32 = 0.0;
/// The `LightType` of a light that has a shadow this frame.
pub(crate) const SHADOWED: f32 = 1.0;

/// The 208-byte `PointLight`.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
pub struct PointRecord {
    /// `PositionAndRadius.xyz`: view space, metres.
    pub position: [f32; 3],
    /// `PositionAndRadius.w`: 1 / radius².
    pub inverse_radius_squared: f32,
    /// `DiffColor`: the colour, then 1 / the source radius.
    pub diffuse: [f32; 4],
    /// `SpecColor`: the colour, then its luma.
    pub specular: [f32; 4],
    /// `TransLightParam.xyz`: strength, a 32nd of the exponent, and a word of unknown use.
    pub translucency: [f32; 3],
    /// `TransLightParam.w`: metres.
    pub radius: f32,
    /// `LightType`: 1 for a light with a shadow this frame, otherwise 0.
    pub light_type: f32,
    /// `Pad`.
    pub pad: [f32; 3],
    /// `ProjParam`: the two depth terms of its shadow's faces, 0, and the shadow's strength.
    pub projection: [f32; 4],
    /// `ShadowCenterPos`: its position in the render frame, then 1.
    pub shadow_center: [f32; 4],
    /// `ViewportScaleOffset`: each face's scale and offset in the atlas.
    pub regions: [[f32; 4]; 6],
}

/// The 80-byte `PointLight` of the unshadowed per-light passes: a point record up to its shadow.
#[repr(transparent)]
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct PerLightRecord(pub [f32; PER_LIGHT_WORDS]);

const PER_LIGHT_WORDS: usize = offset_of!(PointRecord, projection) / 4;
const _: () = assert!(size_of::<PerLightRecord>() == 80);

impl From<&PointRecord> for PerLightRecord {
    fn from(record: &PointRecord) -> Self {
        *bytemuck::from_bytes(&bytemuck::bytes_of(record)[..size_of::<Self>()])
    }
}

impl From<&PerLightRecord> for PointRecord {
    fn from(short: &PerLightRecord) -> Self {
        let mut record = Self::default();
        bytemuck::bytes_of_mut(&mut record)[..size_of_val(short)]
            .copy_from_slice(bytemuck::bytes_of(short));
        record
    }
}

/// The 192-byte `SpotLight`.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
pub struct SpotRecord {
    /// `PositionAndRange.xyz`: view space, metres.
    pub position: [f32; 3],
    /// `PositionAndRange.w`: metres.
    pub range: f32,
    /// `DiffColor`: the colour, then 1 / the source radius.
    pub diffuse: [f32; 4],
    /// `SpecColor`: the colour, then its luma.
    pub specular: [f32; 4],
    /// `TransLightParam`: strength, a 32nd of the exponent, and a word of unknown use.
    pub translucency: [f32; 3],
    /// `unused_ShadingMode`.
    pub shading_mode: f32,
    /// `ViewToLightSpaceMatrix`: rows for the cone's two axes, its near plane and its beam.
    pub view_to_light: [[f32; 4]; 4],
    /// `LightType`: 1 for a light with a shadow this frame, otherwise 0.
    pub light_type: f32,
    /// `MinDist`: the least view depth of its apex and base corners, in metres.
    pub min_depth: f32,
    /// `MaxDist`: the greatest view depth of the spot's apex and base corners, in metres.
    pub max_depth: f32,
    /// `Pad`.
    pub pad: f32,
    /// `CullPositionAndRange`: the view-space centre and the radius of the sphere that picks tiles.
    pub cull_sphere: [f32; 4],
    /// `ShadowParam`: the shadow's strength, then words of unknown use.
    pub shadow: [f32; 4],
    /// `ViewportScaleOffset`: its region's scale and offset in the atlas.
    pub region: [f32; 4],
}

/// What the two kinds of record have in common.
pub trait LightRecord: Pod {
    /// Each field's name, its offset in bytes and its length in floats, in order.
    const FIELDS: &[(&str, usize, usize)];

    /// Whether the record's `LightType` says that its light has a shadow this frame.
    fn is_shadowed(&self) -> bool;

    /// Each field's name and floats, in order.
    fn fields(&self) -> impl Iterator<Item = (&'static str, &[f32])> {
        let words: &[f32] = bytemuck::cast_slice(std::slice::from_ref(self));
        Self::FIELDS.iter().map(|&(name, offset, length)| (name, &words[offset / 4..][..length]))
    }
}

/// Checks each offset against the game's at compile time.
macro_rules! game_layout {
    ($record:ty, $size:literal: $($offset:literal $field:ident $length:literal),*) => {
        const _: () = {
            assert!(size_of::<$record>() == $size && (0 $(+ $length)*) * 4 == $size);
            $(assert!(offset_of!($record, $field) == $offset);)*
        };

        impl LightRecord for $record {
            const FIELDS: &[(&str, usize, usize)] = &[$((stringify!($field), $offset, $length)),*];

            #[inline]
            fn is_shadowed(&self) -> bool {
                self.light_type != UNSHADOWED
            }
        }
    };
}

game_layout!(PointRecord, 208:
    0x00 position 3, 0x0C inverse_radius_squared 1, 0x10 diffuse 4, 0x20 specular 4,
    0x30 translucency 3, 0x3C radius 1, 0x40 light_type 1, 0x44 pad 3, 0x50 projection 4,
    0x60 shadow_center 4, 0x70 regions 24);

game_layout!(SpotRecord, 192:
    0x00 position 3, 0x0C range 1, 0x10 diffuse 4, 0x20 specular 4, 0x30 translucency 3,
    0x3C shading_mode 1, 0x40 view_to_light 16, 0x80 light_type 1, 0x84 min_depth 1,
    0x88 max_depth 1, 0x8C pad 1, 0x90 cull_sphere 4, 0xA0 shadow 4, 0xB0 region 4);
