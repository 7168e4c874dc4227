//! Where the stage stands, and where it is seen from.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use soulslight_engine::{Cone, Light, Shape};
use soulslight_scene::{Bounds, Camera};

/// Further out than this, in metres, an `f32` is too coarse to build with.
const WORLD_EDGE: f32 = 100_000.0;
/// A beam that climbs or falls by more than this a metre lands on a ceiling or the floor.
const STEEP: f32 = 0.55;
/// The picture's width over its height that the camera allows for.
const ASPECT: f32 = 1.5;

/// A lit patch of a plane.
#[derive(Debug, Clone, Copy)]
pub struct Pool {
    pub center: Vec3,
    /// Towards the light.
    pub normal: Vec3,
    pub radius: f32,
    /// What props that must be lit are scaled to: less than the radius where the pool is narrow.
    pub breadth: f32,
}

/// The plan of a stage.
#[derive(Debug, Clone)]
pub struct Site {
    /// The lights on show.
    pub cast: Vec<Light>,
    /// All that they light.
    pub pool: Pool,
    /// The way that the camera looks.
    pub gaze: Vec3,
}

pub fn is_in_world(position: Vec3) -> bool {
    position.abs().cmple(Vec3::splat(WORLD_EDGE)).all()
}

/// `light` with sizes that a stage can be built to, or nothing if it is nowhere.
pub fn tamed(light: &Light) -> Option<Light> {
    let within = |value: f32, least: f32, most: f32| value.max(least).min(most);
    let radius = within(light.radius, 0.25, 500.0);
    let shape = match light.shape {
        Shape::Spot(cone)
            if (cone.axes.determinant() - 1.0).abs() < 0.01 && cone.axes.z_axis.is_normalized() =>
        {
            Shape::Spot(Cone {
                half_slopes: cone.half_slopes.map(|slope| within(slope.abs(), 0.005, 3.0)),
                near: within(cone.near, 0.0, 0.95 * radius),
                ..cone
            })
        }
        _ => Shape::Point,
    };
    let source_radius = within(light.source_radius.abs(), 0.5, radius.max(0.5));
    is_in_world(light.position).then_some(Light { radius, shape, source_radius, ..*light })
}

impl Pool {
    /// Where `light` shows best: far enough to spread, and near enough to be bright.
    fn best_for(light: &Light) -> Self {
        let Shape::Spot(cone) = light.shape else {
            let height = (0.25 * light.radius).min(1.0 + light.source_radius);
            return Self::at(light, Vec3::NEG_Y, height, Vec3::Y);
        };
        let beam = cone.axes.z_axis;
        let room = (light.radius - cone.near) / widest_slope(&cone).hypot(1.0);
        let throw = cone.near + (0.4 * room).min(3.0 * light.source_radius);
        let facing = if beam.y.abs() > STEEP { Vec3::Y * beam.y } else { beam.with_y(0.0) };
        Self::at(light, beam, throw, -facing.normalize())
    }

    /// Where `light` falls on a floor at `height`, if it does so brightly.
    pub fn on_floor(light: &Light, height: f32) -> Option<Self> {
        let (way, near) = match light.shape {
            Shape::Spot(cone) => (cone.axes.z_axis, cone.near),
            _ => (Vec3::NEG_Y, 0.05 * light.radius),
        };
        let throw = (height - light.position.y) / way.y;
        (way.y < 0.0 && throw > near && throw < near + 0.6 * (light.radius - near))
            .then(|| Self::at(light, way, throw, Vec3::Y))
    }

    fn at(light: &Light, way: Vec3, throw: f32, normal: Vec3) -> Self {
        let depth = throw * way.dot(normal);
        let reach = (light.radius * light.radius - depth * depth).sqrt();
        let (radius, breadth) = match light.shape {
            Shape::Spot(cone) => {
                // A slanting beam's pool is drawn out. Its far tip is too dim to count.
                let (slope, cos, sin) =
                    (widest_slope(&cone), -way.dot(normal), way.cross(normal).length());
                let narrowest = cone.half_slopes[0].min(cone.half_slopes[1]);
                (throw * slope / (cos - 0.5 * slope * sin).max(0.01), 1.3 * throw * narrowest)
            }
            _ => (reach, reach),
        };
        let radius = radius.min(reach).max(0.1 * throw);
        Self { center: light.position + way * throw, normal, radius, breadth: breadth.min(radius) }
    }

    pub fn is_on_floor(&self) -> bool {
        self.normal.y > STEEP
    }
}

impl Site {
    /// For one light.
    pub fn solo(light: Light) -> Self {
        let pool = Pool::best_for(&light);
        // From behind a spot and to one side, so that both its bead and its pool are seen.
        // The narrower it is, the nearer to its beam, or its pool would be a speck.
        let (beam, throw) = (pool.center - light.position).normalize_and_length();
        let aside = (1.5 * pool.radius / throw).clamp(0.45, 1.05);
        let yaw =
            if beam.xz().length() > 0.05 { beam.x.atan2(beam.z) - aside.min(0.6) } else { -0.3 };
        let dip = -beam.y.clamp(-1.0, 1.0).asin();
        let pitch = match pool.normal.y {
            STEEP.. => (dip - aside).clamp(0.53, 0.9),
            0.0.. => 0.1 + 0.4 * dip,
            _ => -0.5,
        };
        let gaze = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) * Vec3::Z;
        Self { cast: vec![light], pool, gaze }
    }

    /// For as many of `lights` as one floor can show.
    pub fn shared(lights: &[Light]) -> Self {
        let site = Self::on_best_floor(lights, f32::INFINITY);
        site.or_else(|| lights.first().copied().map(Self::solo)).unwrap_or(Self::bare(Vec3::ZERO))
    }

    /// The same, with a floor no higher than `target`.
    pub fn under(target: Vec3, lights: &[Light]) -> Self {
        let solo = || Some(Self::solo(*lights.first()?)).filter(|site| !site.pool.is_on_floor());
        Self::on_best_floor(lights, target.y).or_else(solo).unwrap_or(Self::bare(target))
    }

    fn on_best_floor(lights: &[Light], highest: f32) -> Option<Self> {
        let shown = |height: f32| {
            lights.iter().filter_map(move |light| Some((*light, Pool::on_floor(light, height)?)))
        };
        let heights = lights.iter().map(|light| Pool::best_for(light).center.y.min(highest));
        let height = heights.rev().max_by_key(|&height| shown(height).count())?;
        let (cast, pools): (Vec<Light>, Vec<Pool>) = shown(height).unzip();
        // The rim of a pool is dim, and may be left out of a group's picture.
        let share = if pools.len() > 1 { 0.6 } else { 1.0 };
        let center = Bounds::of(pools.iter().map(|pool| pool.center)).center();
        let reaches = pools.iter().map(|pool| pool.center.distance(center) + share * pool.radius);
        let radius = reaches.reduce(f32::max)?;
        Some(Self { cast, pool: Pool { center, radius, ..pools[0] }, ..Self::bare(center) })
    }

    fn bare(center: Vec3) -> Self {
        let pool = Pool { center, normal: Vec3::Y, radius: 6.0, breadth: 6.0 };
        Self { cast: Vec::new(), pool, gaze: Vec3::new(-0.25, -0.55, 0.8).normalize() }
    }

    /// Sees the pool and the cast.
    pub fn camera(&self) -> Camera {
        let Pool { center, normal, radius, .. } = self.pool;
        let (u, v) = normal.any_orthonormal_pair();
        let rim = (0..12).map(|hour| Vec2::from_angle((30.0 * hour as f32).to_radians()) * radius);
        // With room behind each light, or the eye could end up at a narrow spot's apex.
        let lights = self.cast.iter().flat_map(|&Light { position, .. }| {
            [position, position - self.gaze * 0.25 * position.distance(center)]
        });
        let points: Vec<Vec3> = rim.map(|at| center + u * at.x + v * at.y).chain(lights).collect();

        let right = Vec3::Y.cross(self.gaze).normalize();
        let up = self.gaze.cross(right);
        let slope = (Camera::DEFAULT_FOV.to_radians() / 2.0).tan();
        // The eye is where the frustum's opposite sides, each pushed up against the points, meet.
        let fit = |axis: Vec3, slope: f32| {
            let [high, low] = [axis, -axis].map(|side| {
                let out = |point: &Vec3| (point - center).dot(side - self.gaze * slope);
                points.iter().map(out).fold(f32::MIN, f32::max)
            });
            (axis * (high - low) / 2.0, (high + low) / (2.0 * slope))
        };
        let (across, above) = (fit(right, 0.9 * slope * ASPECT), fit(up, 0.8 * slope));
        let (target, wanted) = (center + across.0 + above.0, across.1.max(above.1));

        let unfaded = self.cast.iter().filter(|light| !light.baked);
        let allowed =
            unfaded.map(|light| light.fade_depth() - (light.position - target).dot(self.gaze));
        let distance = allowed.fold(wanted, f32::min).max(0.05 * wanted);
        let fov = (2.0 * (slope * wanted / distance).atan()).to_degrees().min(100.0);
        Camera { eye: target - self.gaze * distance, target, fov }
    }
}

fn widest_slope(cone: &Cone) -> f32 {
    cone.half_slopes[0].max(cone.half_slopes[1])
}
