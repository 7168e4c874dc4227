// What each pass over the meshes writes: the G-buffer, shadow casters' holes, and blended surfaces.

// A shader that may discard loses the early depth test, so opaque materials get one that cannot.
override ALPHA_TEST: bool = false;

struct GBuffer {
    @location(0) normal_gloss: vec4f,
    @location(1) albedo_metal: vec4f,
    @location(2) emission_translucency: vec4f,
}

@fragment
fn fs_gbuffer(pixel: Varyings, @builtin(front_facing) front: bool) -> GBuffer {
    let surface = surface_at(pixel, front);
    if ALPHA_TEST && surface.albedo.a < material.cutoff {
        discard;
    }
    return GBuffer(
        vec4f(surface.normal, surface.gloss),
        vec4f(surface.albedo.rgb, surface.metal),
        vec4f(finite(surface.emission), surface.translucency),
    );
}

@fragment
fn fs_alpha_test(pixel: Varyings) {
    if albedo_at(pixel).a < material.cutoff {
        discard;
    }
}

// Every entry that has this pixel's slice, with or without bit 31, and no shadows.
@fragment
fn fs_forward(pixel: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let surface = surface_at(pixel, front);
    let point = surface_point(pixel.position, surface.normal, surface.gloss, surface.translucency);
    let slice = slice_bit(pixel.position.z) << 16;
    var sum = LightSum();
    for (var light_set = 0u; light_set < 2; light_set++) {
        let found = lookup[lookup_index(light_set, vec2u(pixel.clip.xy) / TILE_SIZE)];
        let point_count = found.counts & 0xFFFF;
        for (var at = 0u; at < point_count + (found.counts >> 16); at++) {
            let entry = entries[found.first + at];
            let record = light_set * MAX_RECORDS + (entry & 0xFFFF);
            if (entry & slice) == 0 {
                continue;
            } else if at < point_count {
                add_point(&sum, record, point, false);
            } else {
                add_spot(&sum, record, point, false);
            }
        }
    }
    let highlights = sum.specular * reflectance(surface.albedo.rgb, surface.metal);
    let value = lit(point, surface.gloss, surface.albedo.rgb, surface.metal, surface.emission,
        sum.diffuse, highlights);
    return vec4f(value, saturate(surface.albedo.a));
}
