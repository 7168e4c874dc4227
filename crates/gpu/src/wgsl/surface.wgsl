// From instanced triangles to surfaces.

const ALBEDO: u32 = 0;
const NORMAL: u32 = 1;
const FINISH: u32 = 2;
const EMISSION: u32 = 3;
const DECAL: u32 = 4;
const TRANSLUCENCY: u32 = 5;

const MAX_TRANSLUCENCY: f32 = 10.0;

struct TextureMapConstants {
    matrix: vec4f,
    shift: vec2f,
    present: u32,
    srgb: u32,
}

struct MaterialConstants {
    albedo: vec4f,
    emission: vec3f,
    translucency: f32,
    gloss: f32,
    metal: f32,
    normal_scale: f32,
    blood_amount: f32,
    cutoff: f32,
    game_packing: u32,
    translucency_channel: u32,
    pad: u32,
    maps: array<TextureMapConstants, 6>,
}

@group(1) @binding(0) var<uniform> material: MaterialConstants;
@group(1) @binding(1) var albedo_map: texture_2d<f32>;
@group(1) @binding(2) var albedo_sampler: sampler;
@group(1) @binding(3) var normal_map: texture_2d<f32>;
@group(1) @binding(4) var normal_sampler: sampler;
@group(1) @binding(5) var finish_map: texture_2d<f32>;
@group(1) @binding(6) var finish_sampler: sampler;
@group(1) @binding(7) var emission_map: texture_2d<f32>;
@group(1) @binding(8) var emission_sampler: sampler;
@group(1) @binding(9) var decal_map: texture_2d<f32>;
@group(1) @binding(10) var decal_sampler: sampler;
@group(1) @binding(11) var translucency_map: texture_2d<f32>;
@group(1) @binding(12) var translucency_sampler: sampler;

// A normal or a tangent of zero means that the mesh has none.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
}

// One instance in one view: its rows into view space, and that view's projection.
struct InstanceData {
    @location(5) x: vec4f,
    @location(6) y: vec4f,
    @location(7) z: vec4f,
    // Clip x and y are view x and y times the first two, plus w times the last two.
    @location(8) lens: vec4f,
    // The two depth terms, the mip bias, and 1 for an orthographic view.
    @location(9) depth: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
    @location(5) @interpolate(flat) mip_bias: f32,
}

struct Surface {
    normal: vec3f,
    albedo: vec4f,
    gloss: f32,
    metal: f32,
    emission: vec3f,
    translucency: f32,
}

@vertex
fn vs_mesh(vertex: Vertex, instance: InstanceData) -> Varyings {
    let position = vec4f(vertex.position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
    let rows = mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz);
    let cofactors = mat3x3f(
        cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    let magnitude = max(length(cofactors[0]) + length(cofactors[1]) + length(cofactors[2]), 1e-30);
    let hand = select(1.0, -1.0, determinant(rows) < 0.0);
    let w = select(position.z, 1.0, instance.depth.w != 0.0);
    let across = position.xy * instance.lens.xy + w * instance.lens.zw;
    return Varyings(
        vec4f(across, instance.depth.x - instance.depth.y * position.z, w),
        position,
        vertex.normal * cofactors * (hand / magnitude),
        vertex.uv,
        vec4f(vertex.tangent.xyz * rows, vertex.tangent.w * hand),
        vertex.color,
        instance.depth.z,
    );
}

fn from_srgb(v: vec3f) -> vec3f {
    return select(pow((v + 0.055) / 1.055, vec3f(2.4)), v / 12.92, v <= vec3f(0.04045));
}

// Filtered as it is stored, as on the CPU; white where there is no map.
fn fetch(slot: u32, map: texture_2d<f32>, filtering: sampler, pixel: Varyings) -> vec4f {
    let constants = material.maps[slot];
    if constants.present == 0 {
        return vec4f(1.0);
    }
    let uv = mat2x2f(constants.matrix.xy, constants.matrix.zw) * pixel.uv + constants.shift;
    let texel = textureSampleBias(map, filtering, uv, pixel.mip_bias);
    return select(texel, vec4f(from_srgb(texel.rgb), texel.a), constants.srgb != 0);
}

fn albedo_at(pixel: Varyings) -> vec4f {
    return material.albedo * fetch(ALBEDO, albedo_map, albedo_sampler, pixel) * pixel.color;
}

fn blood_blend(color: vec3f, decal: vec3f, clear: f32, amount: f32) -> vec3f {
    return amount * ((clear * color - color) + decal) + color;
}

fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-37));
}

fn normal_at(pixel: Varyings, front: bool, bump: vec2f) -> vec3f {
    let side = select(-1.0, 1.0, front);
    // Over depth, so that their products stay in range however near the surface is.
    let across = dpdx(pixel.position) / pixel.position.z;
    let down = dpdy(pixel.position) / pixel.position.z;
    let normal = unit(select(pixel.normal * side, cross(across, down),
        all(pixel.normal == vec3f())));
    if material.maps[NORMAL].present == 0 {
        return normal;
    }
    let steps = mat2x2f(dpdx(pixel.uv), dpdy(pixel.uv));
    let turn = select(-1.0, 1.0, determinant(steps) >= 0.0);
    let derived = vec4f(unit(across * steps[1].y - down * steps[0].y) * turn * side, -turn);
    let along = select(pixel.tangent * side, derived, all(pixel.tangent == vec4f()));
    let tangent = unit(along.xyz - normal * dot(normal, along.xyz));
    let bitangent = cross(normal, tangent) * select(-1.0, 1.0, along.w > 0.0);
    let tilt = (bump * 255.0 - 128.0) / 127.0;
    let height = sqrt(max(1.0 - dot(tilt, tilt), 0.0));
    return unit((tangent * tilt.x + bitangent * tilt.y) * material.normal_scale + normal * height);
}

fn surface_at(pixel: Varyings, front: bool) -> Surface {
    var albedo = albedo_at(pixel);
    if material.maps[DECAL].present != 0 {
        let decal = fetch(DECAL, decal_map, decal_sampler, pixel);
        albedo = vec4f(blood_blend(albedo.rgb, decal.rgb, decal.a, material.blood_amount),
            albedo.a);
    }
    let bump = fetch(NORMAL, normal_map, normal_sampler, pixel);
    let stored = fetch(FINISH, finish_map, finish_sampler, pixel);
    let channels = select(stored.xy, vec2f(bump.z, stored.x), material.game_packing != 0);
    let finish = saturate(vec2f(material.gloss, material.metal) * channels);
    let emission = material.emission * fetch(EMISSION, emission_map, emission_sampler, pixel).rgb;
    let mask = fetch(TRANSLUCENCY, translucency_map, translucency_sampler, pixel);
    let tau = min(material.translucency * mask[material.translucency_channel], MAX_TRANSLUCENCY);
    return Surface(normal_at(pixel, front, bump.xy), albedo, finish.x, finish.y, emission, tau);
}
