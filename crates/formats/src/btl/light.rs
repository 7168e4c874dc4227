//! The one declaration of a light's fields. The struct, its defaults, its reader, its writer and
//! [`Light::FIELDS`] all come from it.

use super::{
    field::{Field, Flag, LightKind, Stored},
    layout::Record,
    names::NameReader,
};

pub(super) const NAME_AT: usize = 0x10;
pub(super) const TEXTURE_NAME_AT: usize = 0xB0;

macro_rules! declare_light {
    ($(
        #[doc = $meaning:literal]
        $offset:tt $name:ident: $type:ty = $default:expr
            $(, unit $unit:literal)? $(, was $($older:literal)|+)?;
    )*) => {
        /// One light as a bank stores it, in the map's own frame: left-handed, +Y up, metres.
        ///
        /// The default is a new white point light, with the values that shipped lights hold.
        #[derive(Debug, Clone, PartialEq)]
        // In file order, so that runs of fields are copied as blocks.
        #[repr(C)]
        pub struct Light {
            $(#[doc = $meaning] $(#[doc = concat!("Unit: ", $unit, ".")])? pub $name: $type,)*
        }

        #[allow(non_camel_case_types)]
        enum Index { $($name,)* }

        impl Default for Light {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Light {
            /// Every field, in file order. Together they cover each byte of a record once.
            pub const FIELDS: &[Field] = &[$(Field {
                index: Index::$name as usize,
                name: stringify!($name),
                older_names: &[$($($older),+)?],
                offset: $offset,
                size: <$type>::SIZE,
                unit: concat!($($unit)?),
                meaning: $meaning.trim_ascii(),
                get: |light| light.$name.value(),
                set: |light, value| Stored::from_value(value).map(|value| light.$name = value),
            }),*];

            /// Tells `refuse` the offset of a bad field and what is wrong with it. With no way out
            /// but the end, the light is built in its final place.
            /// The fields in which `other` has another value. -0 is 0, and a NaN is itself.
            pub fn differences(&self, other: &Self) -> impl Iterator<Item = &'static Field> + use<> {
                let is_equal = [$(self.$name.value().equal(other.$name.value())),*];
                Self::FIELDS.iter().filter(move |field| !is_equal[field.index])
            }

            #[inline(always)]
            pub(super) fn decode(
                record: &Record,
                names: &mut NameReader<'_>,
                mut refuse: impl FnMut(usize, String),
            ) -> Self {
                Self {$(
                    $name: Stored::read(&record[$offset..][..<$type>::SIZE], names)
                        .unwrap_or_else(|problem| {
                            refuse($offset, problem);
                            $default
                        }),
                )*}
            }

            pub(super) fn encode(&self, name_offsets: &mut impl Iterator<Item = u32>) -> Record {
                let mut record: Record = [0; _];
                $(self.$name.write(&mut record[$offset..][..<$type>::SIZE], name_offsets);)*
                record
            }
        }
    };
}

declare_light! {
    /// An id that begins with the creation time, in big-endian Unix seconds. It may repeat or be zero.
    0x00 id: [u8; 16] = [0; 16], was "Unk00";
    /// A name, often Japanese, that need not be unique.
    NAME_AT name: String = String::new();
    /// Point, spot or directional.
    0x18 kind: LightKind = LightKind::Point, was "Type";
    /// Not read by the games.
    0x1C unknown_1c: Flag = Flag::ON, was "Unk1C";
    /// Red, green and blue of the diffuse light. The games square each, over 255.
    0x1D diffuse_color: [u8; 3] = [255; 3];
    /// Multiplies the diffuse colour.
    0x20 diffuse_power: f32 = 1.0;
    /// Red, green and blue of the highlights, squared in the same way.
    0x24 specular_color: [u8; 3] = [255; 3];
    /// Whether it is drawn with a shadow.
    0x27 cast_shadows: Flag = Flag::OFF;
    /// Multiplies the specular colour.
    0x28 specular_power: f32 = 1.0;
    /// A spot's full vertical angle. At 0 the horizontal angle serves.
    0x2C vertical_angle: f32 = 0.0, unit "degrees", was "ConeAngle" | "VerticalFov";
    /// Not read by the games.
    0x30 unknown_30: f32 = 0.0, was "Unk30";
    /// Not read by the games.
    0x34 unknown_34: f32 = 0.0, was "Unk34";
    /// Where it stands in the map's own frame.
    0x38 position: [f32; 3] = [0.0; 3], unit "metres";
    /// Angles about X, Y and Z, applied as Ry × Rx × Rz. A spot shines along the rotated +Z.
    0x44 rotation: [f32; 3] = [0.0; 3], unit "radians";
    /// Not read by the games.
    0x50 unknown_50: i32 = 4, was "Unk50";
    /// Not read by the games.
    0x54 unknown_54: f32 = 0.0, was "Unk54";
    /// How far it reaches. Past this it adds nothing.
    0x58 radius: f32 = 10.0, unit "metres";
    /// Not read by the games.
    0x5C unknown_5c: i32 = -1, was "Unk5C";
    /// Zero in every known bank.
    0x60 unknown_60: u32 = 0;
    /// Not read by the games.
    0x64 unknown_64: [u8; 4] = [0, 0, 0, 1], was "Unk64";
    /// Not read by the games.
    0x68 unknown_68: f32 = 0.0, was "Unk68";
    /// Red, green, blue, and alpha out of 100. Its effect is not known.
    0x6C shadow_color: [u8; 4] = [0, 0, 0, 100];
    /// Not read by the games.
    0x70 unknown_70: f32 = 0.0, was "Unk70";
    /// The shortest time that a flicker takes to rise. It takes as long again to fall.
    0x74 flicker_interval_min: f32 = 0.0, unit "seconds";
    /// The longest such time. With both times 0 it does not flicker.
    0x78 flicker_interval_max: f32 = 0.0, unit "seconds";
    /// The brightness flickers between this factor and 1.
    0x7C flicker_brightness: f32 = 1.0, was "FlickerBrightnessMult";
    /// Used by Dark Souls II's map events only.
    0x80 event_id: i32 = -1, was "Unk80";
    /// Not read by the games.
    0x84 unknown_84: [u8; 4] = [0; 4], was "Unk84";
    /// Not read by the games.
    0x88 unknown_88: f32 = 0.0, was "Unk88";
    /// Zero in every known bank.
    0x8C unknown_8c: u32 = 0;
    /// Not read by the games.
    0x90 unknown_90: f32 = 0.0, was "Unk90";
    /// Zero in every known bank.
    0x94 unknown_94: u32 = 0;
    /// How strongly it shines through cloth and leaves.
    0x98 translucency_strength: f32 = 1.0, was "Unk98" | "TranslucencyIntensity";
    /// How narrow that glow is: a 32nd of its exponent, raised to at least 0.01.
    0x9C translucency_exponent: f32 = 1.0, was "NearClip" | "TranslucencyPower";
    /// At 1, Dark Souls III and Sekiro use an older fall-off.
    0xA0 lighting_model: u8 = 0, was "UnkA0";
    /// Sets a bit in the light's category mask, to no known end.
    0xA1 unknown_a1: u8 = 0, was "UnkA1";
    /// How far shadow casters are pushed from the light, from -7 to 6.
    0xA2 shadow_depth_bias: i8 = 2, unit "depth steps", was "UnkA2";
    /// Probably flips face culling in the shadow pass.
    0xA3 shadow_cull_flip: Flag = Flag::ON, was "ShadowModelCullFlip";
    /// The distance that the fall-off is scaled to: larger is softer and reaches further. Keep it above 0.
    0xA4 source_radius: f32 = 1.0, unit "metres", was "Sharpness";
    /// Whether a spot projects a texture. No shipped light does.
    0xA8 projects_texture: Flag = Flag::OFF;
    /// Zero in every known bank.
    0xA9 unknown_a9: [u8; 3] = [0; 3];
    /// How dark its shadow is, from 0 (none) to 1.
    0xAC shadow_strength: f32 = 1.0, was "UnkAC" | "ShadowIntensity";
    /// The projected texture, or nothing.
    TEXTURE_NAME_AT texture_name: String = String::new();
    /// A spot's full horizontal angle. At 0 the vertical angle serves.
    0xB8 horizontal_angle: f32 = 0.0, unit "degrees", was "Width" | "HorizontalFov";
    /// A spot lights nothing nearer than this along its beam. At 0 it is a 100th of the radius.
    0xBC near_plane: f32 = 0.0, unit "metres", was "UnkBC" | "LightStartCutoff" | "NearDistance";
    /// Its direct light is baked into the map's ambient volumes, so the game does not draw it.
    0xC0 baked: Flag = Flag::OFF, was "BakesIrradianceVolumeDirect";
    /// Its bounced light is baked into the ambient volumes.
    0xC1 baked_indirect: Flag = Flag::OFF, was "BakesIrradianceVolumeIndirect";
    /// Its shadow may be cached.
    0xC2 caches_shadow: Flag = Flag::OFF;
    /// Its shadow is baked.
    0xC3 baked_shadow: Flag = Flag::OFF, was "BakesShadow";
    /// It fades out at this depth plus twice its radius. 0 means 10 m plus 20 radii, up to 130 m.
    0xC4 view_distance: f32 = 0.0, unit "metres", was "UnkC4" | "EnableDist";
    /// Probably scales its baked direct light.
    0xC8 baked_direct_scale: f32 = 1.0, was "UnkC8" | "IrradianceVolumeDirectScale";
    /// Probably scales its baked bounced light.
    0xCC baked_indirect_scale: f32 = 1.0, was "UnkCC" | "IrradianceVolumeIndirectScale";
    /// Scales its light in volumetric fog. It has no effect on surfaces.
    0xD0 fog_scale: f32 = 0.0, was "UnkD0" | "VolumeDensity" | "ScatteringScale";
    /// How much of its flicker reaches the fog.
    0xD4 fog_flicker: f32 = 0.0, was "UnkD4" | "ScatteringFlickerInfluence";
    /// The fog's anisotropy for this light, from -1 to 1.
    0xD8 fog_anisotropy: f32 = 0.2, was "UnkD8" | "ScatteringG";
    /// At 1, that anisotropy replaces the fog's own.
    0xDC overrides_fog_anisotropy: u32 = 0, was "UnkDC" | "OverridesScatteringG";
    /// At 1 it keeps its brightness on screen whatever the exposure. At 0 it follows the exposure.
    0xE0 exposure_weight: f32 = 0.0, was "UnkE0" | "AntiExposureRate";
    /// The lowest shadow quality setting at which it casts.
    0xE4 shadow_quality: u8 = 1, was "UnkE4" | "ShadowSpecLevel";
    /// Read by Nightreign only, and always 0.
    0xE5 unknown_e5: i8 = 0;
    /// Zero in every known bank.
    0xE6 unknown_e6: u16 = 0;
    /// In 240-byte records only, and not read by the games.
    0xE8 unknown_e8: i32 = 0, was "UnkE8";
    /// In 240-byte records only, and not read by the games.
    0xEC unknown_ec: i32 = 0, was "UnkEB";
}

impl Light {
    /// The light's record in the widest layout, with 0 for the offsets of its names.
    pub fn fixed_bytes(&self) -> Record {
        self.encode(&mut std::iter::repeat(0))
    }

    /// Whether every field is [the same](Field::same), bit for bit.
    pub fn same(&self, other: &Self) -> bool {
        (&self.name, &self.texture_name) == (&other.name, &other.texture_name)
            && self.fixed_bytes() == other.fixed_bytes()
    }

    /// Whether there are no [differences](Light::differences), so the games treat the two alike.
    pub fn equal(&self, other: &Self) -> bool {
        self == other || self.differences(other).next().is_none()
    }
}

const _: () = {
    let mut index = 0;
    let mut end = 0;
    while index < Light::FIELDS.len() {
        assert!(Light::FIELDS[index].offset == end, "fields must leave no gap and not overlap");
        end += Light::FIELDS[index].size;
        index += 1;
    }
    assert!(end == size_of::<Record>());
};
