//! A material at a vector of pixels.

use soulslight_engine::{
    lanes::{Lanes, Vector},
    shading::{MAX_TRANSLUCENCY, blood_blend},
};
use soulslight_scene::Packing;

use super::{
    Surface,
    facet::{Attributes, Recipe},
    texture::{Footprint, Texels},
};

impl Recipe<'_> {
    /// Linear colour, and alpha.
    #[inline(always)]
    pub fn albedo<F: Lanes>(
        &self,
        attributes: &Attributes<F>,
        footprint: &Footprint<F>,
    ) -> (Vector<F>, F) {
        let like = footprint.uv[0];
        let factor = self.material.albedo.to_array();
        let (mut color, mut alpha) = (Vector::splat(like, &factor), like.splat(factor[3]));
        if let Some(map) = &self.material.albedo_map {
            let texels = Texels::fetch(map, footprint);
            (color, alpha) = (color * texels.color(), alpha * texels.channel(3));
        }
        if self.tinted {
            let (tint, opacity) = attributes.color();
            (color, alpha) = (color * tint, alpha * opacity);
        }
        (color, alpha)
    }

    /// The surface, and its alpha.
    #[inline(always)]
    pub fn surface<F: Lanes>(
        &self,
        attributes: &Attributes<F>,
        footprint: &Footprint<F>,
    ) -> (Surface<F>, F) {
        let like = footprint.uv[0];
        let material = self.material;
        let (albedo, alpha) = self.albedo(attributes, footprint);
        let mut surface = Surface {
            normal: attributes.normal(),
            albedo,
            gloss: like.splat(material.gloss),
            metal: like.splat(material.metal),
            translucency: like.splat(material.translucency),
            emission: Vector::splat(like, &material.emission.to_array()),
        };
        if let Some(map) = &material.decal_map {
            let texels = Texels::fetch(map, footprint);
            surface.albedo =
                blood_blend(albedo, texels.color(), texels.channel(3), material.blood_amount);
        }
        if let Some(map) = &material.normal_map {
            let texels = Texels::fetch(map, footprint);
            let x = texels.byte(0).affine(1.0 / 127.0, -128.0 / 127.0);
            let y = texels.byte(1).affine(1.0 / 127.0, -128.0 / 127.0);
            let z = (-x.mul_add(x, y * y) + 1.0).max_scalar(0.0).sqrt();
            if material.packing == Packing::Game {
                surface.gloss = surface.gloss * texels.channel(2);
            }
            let [tangent, bitangent] = attributes.tangents(surface.normal);
            let tilt = tangent.mul_add(x, bitangent * y);
            surface.normal =
                tilt.mul_add(like.splat(material.normal_scale), surface.normal * z).normalize();
        }
        if let Some(map) = &material.finish_map {
            let texels = Texels::fetch(map, footprint);
            if material.packing == Packing::Plain {
                surface.gloss = surface.gloss * texels.channel(0);
            }
            surface.metal =
                surface.metal * texels.channel(usize::from(material.packing == Packing::Plain));
        }
        if let Some(map) = &material.emission_map {
            surface.emission = surface.emission * Texels::fetch(map, footprint).color();
        }
        if let Some((map, channel)) = &material.translucency_map {
            let mask = Texels::fetch(map, footprint).channel(*channel as usize);
            surface.translucency = (surface.translucency * mask).min_scalar(MAX_TRANSLUCENCY);
        }
        (surface, alpha)
    }
}
