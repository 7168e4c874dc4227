// Adding one record's light, with or without its shadow.

@group(0) @binding(3) var<storage> lookup: array<Lookup>;
@group(0) @binding(4) var<storage> entries: array<u32>;
@group(0) @binding(5) var atlas: texture_depth_2d;
@group(0) @binding(6) var at_least: sampler_comparison;

// The specular light does not yet have the surface's reflectance.
struct LightSum {
    diffuse: vec3f,
    specular: vec3f,
}

// Atlas coordinates and reversed depth.
fn locate(record: u32, position: vec3f) -> vec3f {
    let ray = (position - points[record].position) * frame.rotation;
    let major = max(max(abs(ray.x), abs(ray.y)), max(abs(ray.z), TINY));
    var face = select(5, 4, ray.z > 0.0);
    var across = vec2f(select(-ray.x, ray.x, ray.z > 0.0), ray.y);
    if abs(ray.x) >= major {
        face = select(1, 0, ray.x > 0.0);
        across = vec2f(select(ray.z, -ray.z, ray.x > 0.0), ray.y);
    } else if abs(ray.y) >= major {
        face = select(3, 2, ray.y > 0.0);
        across = vec2f(ray.x, select(ray.z, -ray.z, ray.y > 0.0));
    }
    let region = points[record].regions[face];
    let projection = points[record].projection;
    return vec3f(region.zw + region.xy * across / major, 1.0 - projection.x - projection.y / major);
}

// The engine's `filter`, which is a reserved word here.
fn filter_taps(point: vec3f) -> f32 {
    var sum = 0.0;
    for (var tap = 0u; tap < 4; tap++) {
        let texel = point.xy * frame.atlas_size + vec2f(vec2u(tap & 1, tap >> 1)) - 0.5;
        sum += textureSampleCompareLevel(atlas, at_least, texel * frame.atlas_texel,
            saturate(point.z));
    }
    return sum / 4.0;
}

fn range_factor(light: ShadingLight, position: vec3f) -> f32 {
    let to_light = light.position - position;
    return window(dot(to_light, to_light), light.inverse_radius_squared);
}

// `reached` is the light's window times its cone, and `seen` is its shadow's factor.
fn add_light(sum: ptr<function, LightSum>, light: ShadingLight, surface: SurfacePoint,
    reached: f32, seen: f32) {
    let to_light = light.position - surface.position;
    let span = sqrt(max(dot(to_light, to_light), TINY));
    let k = min(span * light.inverse_source_radius, MAX_K);
    let n_dot_l = dot(surface.normal, to_light) / span;
    let l_dot_e = dot(to_light, surface.position) * surface.inverse_distance / span;
    let front = lambert(wrap(k), translucent_cosine(n_dot_l, surface.translucency)) * seen;
    let back = back_light(light, surface, l_dot_e);
    sum.diffuse += light.diffuse * (reached * attenuation(k) * (front + back));
    if any(light.specular != vec3f()) {
        sum.specular += light.specular * (reached * seen * specular(k, surface, n_dot_l, l_dot_e));
    }
}

fn point_light(at: u32) -> ShadingLight {
    let record = &points[at];
    return ShadingLight(record.position, record.inverse_radius_squared, record.diffuse.rgb,
        record.diffuse.w, record.specular.rgb, record.translucency.xy);
}

fn spot_light(at: u32) -> ShadingLight {
    let record = &spots[at];
    return ShadingLight(record.position, 1.0 / (record.range * record.range), record.diffuse.rgb,
        record.diffuse.w, record.specular.rgb, record.translucency.xy);
}

fn add_point(sum: ptr<function, LightSum>, record: u32, surface: SurfacePoint, shadows: bool) {
    let light = point_light(record);
    let reached = range_factor(light, surface.position);
    if reached > 0.0 {
        var seen = 1.0;
        if shadows && is_shadowed(points[record].light_type) {
            let share_lit = filter_taps(locate(record, surface.position));
            seen = visibility(points[record].projection.w, share_lit);
        }
        add_light(sum, light, surface, reached, seen);
    }
}

fn add_spot(sum: ptr<function, LightSum>, record: u32, surface: SurfacePoint, shadows: bool) {
    let light = spot_light(record);
    let in_light = vec4f(surface.position, 1.0) * spots[record].view_to_light;
    let reached = range_factor(light, surface.position) * cone(in_light);
    if reached > 0.0 {
        var seen = 1.0;
        if shadows && is_shadowed(spots[record].light_type) {
            let region = spots[record].region;
            let projected = in_light.xyz / in_light.w;
            // The region has no border, so the filter's taps must be kept inside it.
            let limit = vec2f(1.0 - 1.5 / (region.x * frame.atlas_size));
            let across = clamp(projected.xy, -limit, limit);
            let point = vec3f(region.zw + region.xy * across, 1.0 - projected.z);
            seen = visibility(spots[record].shadow.x, filter_taps(point));
        }
        add_light(sum, light, surface, reached, seen);
    }
}
