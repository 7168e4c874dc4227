// What every lighting shader shares. A test checks these against their Rust twins.

const TILE_SIZE: u32 = 32;
const MAX_RECORDS: u32 = 1024;
const SLICE_COUNT: u32 = 15;
const OPAQUE_BIT: u32 = 0x80000000;

struct PointRecord {
    position: vec3f,
    inverse_radius_squared: f32,
    diffuse: vec4f,
    specular: vec4f,
    translucency: vec3f,
    radius: f32,
    light_type: f32,
    // Not a vec3f, which would be aligned to 16 bytes.
    pad: array<f32, 3>,
    projection: vec4f,
    shadow_center: vec4f,
    regions: array<vec4f, 6>,
}

struct SpotRecord {
    position: vec3f,
    range: f32,
    diffuse: vec4f,
    specular: vec4f,
    translucency: vec3f,
    shading_mode: f32,
    // Its columns are the record's rows, so a position goes on the left.
    view_to_light: mat4x4f,
    light_type: f32,
    min_depth: f32,
    max_depth: f32,
    pad: f32,
    cull_sphere: vec4f,
    shadow: vec4f,
    region: vec4f,
}

// Each count has points in its low half and spots in its high half.
struct Lookup {
    first: u32,
    counts: u32,
    opaque_counts: u32,
}

struct Constants {
    rotation: mat3x3f,
    slice_starts: array<vec4f, 4>,
    // Points and spots of the listed set, then of the baked set.
    counts: vec4u,
    size: vec2u,
    tile_grid: vec2u,
    pixel_step: vec2f,
    sample_offset: vec2f,
    depth_terms: vec2f,
    near: f32,
    far: f32,
    // The atlas's edge in texels, and 1 over the size of the part that exists.
    atlas_size: f32,
    pool_size: u32,
    atlas_texel: vec2f,
    hemisphere: vec2f,
    sky: f32,
    exposure: f32,
    contrast: f32,
    white_balance: f32,
    plain_reflectance: f32,
    metal_diffuse_loss: f32,
    marks_shadowed: u32,
    per_light_only: u32,
    has_lights_alone: u32,
    pad: u32,
}

@group(0) @binding(0) var<uniform> frame: Constants;
// The listed set's records come first, and the baked set's from MAX_RECORDS on.
@group(0) @binding(1) var<storage> points: array<PointRecord>;
@group(0) @binding(2) var<storage> spots: array<SpotRecord>;

fn xy_at(pixel: vec2f) -> vec2f {
    return (pixel - vec2f(frame.size) / 2.0) * frame.pixel_step;
}

fn view_depth(depth: f32) -> f32 {
    return frame.depth_terms.x / (depth + frame.depth_terms.y);
}

fn view_position(pixel: vec2u, z: f32) -> vec3f {
    return vec3f(xy_at(vec2f(pixel) + frame.sample_offset), 1.0) * z;
}

// 1 << the slice of a view depth.
fn slice_bit(z: f32) -> u32 {
    var passed = 0.0;
    for (var group = 0; group < 4; group++) {
        passed += dot(step(frame.slice_starts[group], vec4f(z)), vec4f(1.0));
    }
    return 1u << min(u32(passed), SLICE_COUNT - 1);
}

fn lookup_index(light_set: u32, tile: vec2u) -> u32 {
    return (light_set * frame.tile_grid.y + tile.y) * frame.tile_grid.x + tile.x;
}

fn is_shadowed(light_type: f32) -> bool {
    return light_type != 0.0;
}

// Whether the organize shader may give a record of this type bit 31.
fn marks(light_type: f32) -> bool {
    return frame.marks_shadowed != 0 || !is_shadowed(light_type);
}
