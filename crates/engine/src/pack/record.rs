//! From one light to its record, by the game's arithmetic: nothing here guards against 0 or NaN.

use glam::Vec3;

use crate::{Light, PackSettings, PointRecord, Shape, SpotRecord};

const LUMA_WEIGHTS: Vec3 = Vec3::new(0.2989, 0.5866, 0.1145);
/// At 0 the back-light term would be 0 × log2(0).
const MIN_TRANSLUCENCY_EXPONENT: f32 = 0.01;
/// Metres.
const CULL_MARGIN: f32 = 0.001;

#[inline]
pub(super) fn point(light: &Light, index: u32, settings: &PackSettings) -> PointRecord {
    let factor = settings.brightness(light, index);
    let diffuse = light.diffuse * (factor * settings.fade(light));
    let specular = if light.baked { Vec3::ZERO } else { light.specular * factor };
    let exponent = light.translucency_exponent.max(MIN_TRANSLUCENCY_EXPONENT);
    PointRecord {
        position: settings.view.to_view(light.position).into(),
        inverse_radius_squared: 1.0 / (light.radius * light.radius),
        diffuse: diffuse.extend(1.0 / light.source_radius).into(),
        specular: specular.extend(specular.dot(LUMA_WEIGHTS)).into(),
        translucency: [light.translucency_strength, exponent, 0.0],
        radius: light.radius,
        ..PointRecord::default()
    }
}

#[inline]
pub(super) fn spot(light: &Light, index: u32, settings: &PackSettings) -> SpotRecord {
    let Shape::Spot(cone) = light.shape else {
        unreachable!("only open spots are listed as spots")
    };
    let PointRecord { position, diffuse, specular, translucency, .. } =
        point(light, index, settings);
    let apex = Vec3::from(position);
    let range = light.radius;
    let axes = settings.view.rotation * cone.axes;
    let (right, up, beam) = (axes.x_axis, axes.y_axis, axes.z_axis);
    let [tan_h, tan_v] = cone.half_slopes;
    let row = |axis: Vec3, start: f32, scale: f32| -> [f32; 4] {
        (axis.extend(-(axis.dot(apex) + start)) * scale).into()
    };

    let base_depth = apex.z + beam.z * range;
    let corner_spread = range * (tan_h * right.z.abs() + tan_v * up.z.abs());
    // range / (2 cos² v). The game fits this sphere to the vertical angle alone, so it cuts off a
    // spot that is wider than tall. Leave it so: the picture is to show what the game shows.
    let cull_radius = range * (1.0 + tan_v * tan_v) / 2.0;
    SpotRecord {
        position,
        range,
        diffuse,
        specular,
        translucency,
        view_to_light: [
            row(right, 0.0, 1.0 / tan_h),
            row(up, 0.0, 1.0 / tan_v),
            row(beam, cone.near, range / (range - cone.near)),
            row(beam, 0.0, 1.0),
        ],
        min_depth: apex.z.min(base_depth - corner_spread),
        max_depth: apex.z.max(base_depth + corner_spread),
        cull_sphere: (apex + beam * cull_radius).extend(cull_radius + CULL_MARGIN).into(),
        ..SpotRecord::default()
    }
}
