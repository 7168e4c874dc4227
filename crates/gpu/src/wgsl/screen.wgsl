// The passes that cover the screen: composition, then exposure and the tone curve.

@group(1) @binding(0) var depths: texture_depth_2d;
@group(1) @binding(1) var normal_gloss: texture_2d<f32>;
@group(1) @binding(2) var albedo_metal: texture_2d<f32>;
@group(1) @binding(3) var emission_translucency: texture_2d<f32>;
@group(1) @binding(4) var diffuse_target: texture_2d<f32>;
@group(1) @binding(5) var specular_target: texture_2d<f32>;
@group(1) @binding(6) var scene_values: texture_2d<f32>;

// One triangle over the whole viewport, at the far plane.
@vertex
fn vs_fullscreen(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fs_compose(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(at.xy);
    if textureLoad(depths, pixel, 0) == 0.0 {
        return vec4f(vec3f(frame.sky), 1.0);
    }
    let color = textureLoad(albedo_metal, pixel, 0);
    let shape = textureLoad(normal_gloss, pixel, 0);
    return vec4f(lit(
        surface_point(view_position(pixel, 1.0), normalize(shape.xyz), shape.w, 0.0),
        shape.w,
        color.rgb,
        color.a,
        textureLoad(emission_translucency, pixel, 0).rgb,
        textureLoad(diffuse_target, pixel, 0).rgb,
        textureLoad(specular_target, pixel, 0).rgb,
    ), 1.0);
}

@fragment
fn fs_tone(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(display(textureLoad(scene_values, vec2u(at.xy), 0).rgb * frame.exposure), 1.0);
}
