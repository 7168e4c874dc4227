//! Slow and plain. Nothing here calls the engine's arithmetic.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};
use soulslight_cpu::Surface;
use soulslight_engine::{Light, Shape, View};
use soulslight_scene::Scene;

#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub instance: usize,
    pub triangle: usize,
    /// In lengths of the ray's direction.
    pub distance: f64,
    /// Towards the ray's origin.
    pub normal: DVec3,
}

/// Every triangle of a scene, in the world.
pub struct Triangles(Vec<(usize, usize, [DVec3; 3], bool)>);

impl Triangles {
    pub fn of(scene: &Scene) -> Self {
        let mut all = Vec::new();
        for (index, instance) in scene.instances.iter().enumerate() {
            let transform = instance.transform.as_daffine3();
            for (triangle, corners) in instance.mesh.triangles().iter().enumerate() {
                let positions = &instance.mesh.vertices().positions;
                let mut corners =
                    corners.map(|at| transform.transform_point3(positions[at as usize].as_dvec3()));
                if transform.matrix3.determinant() < 0.0 {
                    corners.swap(1, 2);
                }
                all.push((index, triangle, corners, instance.material.two_sided));
            }
        }
        Self(all)
    }

    /// The nearest hit past `near`. Back faces count if two-sided, or if `any_side`.
    pub fn cast(&self, origin: DVec3, direction: DVec3, near: f64, any_side: bool) -> Option<Hit> {
        let hits = self.0.iter().filter_map(|&(instance, triangle, [a, b, c], two_sided)| {
            let outward = (c - a).cross(b - a);
            let distance = outward.dot(a - origin) / outward.dot(direction);
            let point = origin + direction * distance;
            let inside = [(a, b), (b, c), (c, a)]
                .iter()
                .all(|(p, q)| (point - p).cross(q - p).dot(outward) >= 0.0);
            let front = outward.dot(direction) < 0.0;
            let normal = outward.normalize() * if front { 1.0 } else { -1.0 };
            (inside && distance > near && (front || two_sided || any_side)).then_some(Hit {
                instance,
                triangle,
                distance,
                normal,
            })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

/// The world direction, one unit of view depth long, through a place on the screen.
pub fn ray(view: &View, pixel: DVec2) -> DVec3 {
    let size = DVec2::from(view.size.map(f64::from));
    let slopes = (pixel / size * 2.0 - 1.0) * DVec2::new(1.0, -1.0) * view.half_extent.as_dvec2();
    view.rotation.transpose().as_dmat3() * slopes.extend(1.0)
}

/// One light's diffuse light, back light, and specular light before F0, all in the world.
pub fn light_at(light: &Light, eye: DVec3, p: DVec3, n: DVec3, surface: &Surface) -> [DVec3; 3] {
    let to_light = light.position.as_dvec3() - p;
    let (d, l, v) = (to_light.length(), to_light.normalize(), (eye - p).normalize());
    let (k, tau) = (d / f64::from(light.source_radius), f64::from(surface.translucency));
    let mut window = (1.0 - (d / f64::from(light.radius)).powi(2)).clamp(0.0, 1.0);
    if let Shape::Spot(cone) = light.shape {
        let local = cone.axes.transpose().as_dmat3() * -to_light;
        let across = local.truncate() / local.z / DVec2::from(cone.half_slopes.map(f64::from));
        window *= (1.0 - across.length_squared()).max(0.0) * f64::from(local.z > cone.near.into());
    }
    let falloff = window / (1.0 + 0.7 * k * k);
    let w = (1.4 / (1.4 + k)).powi(2);
    let cosine = if tau > 0.0 { (n.dot(l) + tau).max(0.0) / (1.0 + 2.0 * tau) } else { n.dot(l) };
    let lambert = (w + (1.0 - w) * cosine).max(0.0);
    let lobe =
        l.dot(-v).clamp(0.0, 1.0).powf(32.0 * f64::from(light.translucency_exponent.max(0.01)));
    let back = f64::from(light.translucency_strength)
        * tau
        * lobe
        * ((1.0 + n.dot(v)).max(0.0) / 2.0).powi(2);

    let (e, c) = ((13.0 * f64::from(surface.gloss)).exp2(), 10.0 * (1.0 + k * k));
    let gloss = ((c * e / (c + e)).max(1.0).log2() / 13.0).min(1.0);
    let a = (1.0 - 0.95 * gloss.sqrt()).powi(2);
    let distribution =
        a * a / (PI * (1.0 + n.dot((l + v).normalize()).powi(2) * (a * a - 1.0)).powi(2));
    let visibility = 1.0 / (n.dot(v).max(n.dot(l)) * (1.0 - a / 2.0) + a / 2.0);
    let specular =
        window * 2.5 / (1.0 + k * k) * distribution * n.dot(l).clamp(0.0, 1.0) * visibility;
    let diffuse = light.diffuse.as_dvec3() * falloff;
    [diffuse * lambert, diffuse * back, light.specular.as_dvec3() * specular]
}
