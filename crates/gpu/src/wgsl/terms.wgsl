// One function a term, named as in the engine's `shading` and `tone` modules.

const PI: f32 = 3.14159265;
const TINY: f32 = 1e-12;
const MAX_K: f32 = 1e12;
const GLOSS_STOPS: f32 = 13.0;
const DISPLAY_GAMMA: f32 = 2.2;

struct ShadingLight {
    position: vec3f,
    inverse_radius_squared: f32,
    diffuse: vec3f,
    inverse_source_radius: f32,
    specular: vec3f,
    translucency: vec2f,
}

struct SurfacePoint {
    position: vec3f,
    normal: vec3f,
    inverse_distance: f32,
    facing: f32,
    exponent: f32,
    translucency: f32,
}

fn surface_point(position: vec3f, normal: vec3f, gloss: f32, translucency: f32) -> SurfacePoint {
    let inverse_distance = inverseSqrt(dot(position, position));
    let facing = -dot(normal, position) * inverse_distance;
    return SurfacePoint(position, normal, inverse_distance, facing, exp2(gloss * GLOSS_STOPS),
        translucency);
}

fn window(distance_squared: f32, inverse_radius_squared: f32) -> f32 {
    return max(1.0 - distance_squared * inverse_radius_squared, 0.0);
}

// `in_light` is the position through a spot's matrix.
fn cone(in_light: vec4f) -> f32 {
    let spread = dot(in_light.xy, in_light.xy) / max(in_light.w * in_light.w, TINY);
    return select(0.0, max(1.0 - spread, 0.0), in_light.z > 0.0);
}

fn attenuation(k: f32) -> f32 {
    return 1.0 / (1.0 + 0.7 * k * k);
}

fn wrap(k: f32) -> f32 {
    let root = 1.4 / (1.4 + k);
    return root * root;
}

fn lambert(wrap: f32, cosine: f32) -> f32 {
    return max(mix(cosine, 1.0, wrap), 0.0);
}

fn translucent_cosine(n_dot_l: f32, tau: f32) -> f32 {
    return select(n_dot_l, max(n_dot_l + tau, 0.0) / (1.0 + 2.0 * tau), tau > 0.0);
}

fn back_light(light: ShadingLight, surface: SurfacePoint, l_dot_e: f32) -> f32 {
    if surface.translucency == 0.0 || l_dot_e <= 0.0 {
        return 0.0;
    }
    let face_on = max(0.5 + 0.5 * surface.facing, 0.0);
    let lobe = pow(min(l_dot_e, 1.0), 32.0 * light.translucency.y);
    return lobe * surface.translucency * light.translucency.x * face_on * face_on;
}

fn lobe_width(spread: f32, surface_exponent: f32) -> f32 {
    let limit = 10.0 * spread;
    let gloss = saturate(log2(limit * surface_exponent / (limit + surface_exponent)) / GLOSS_STOPS);
    let roughness = 1.0 - 0.95 * sqrt(gloss);
    return roughness * roughness;
}

fn specular(k: f32, surface: SurfacePoint, n_dot_l: f32, l_dot_e: f32) -> f32 {
    let spread = 1.0 + k * k;
    let alpha = lobe_width(spread, surface.exponent);
    let along_normal = n_dot_l + surface.facing;
    let n_dot_h_squared = min(along_normal * along_normal / max(2.0 - 2.0 * l_dot_e, TINY), 1.0);
    let peak = n_dot_h_squared * alpha * alpha + (1.0 - n_dot_h_squared);
    let lit = max(n_dot_l, 0.0);
    let masking = mix(max(surface.facing, lit), 1.0, alpha * 0.5);
    return alpha * alpha * lit * (2.5 / PI) / (peak * peak * masking * spread);
}

fn visibility(strength: f32, lit: f32) -> f32 {
    return 1.0 + strength * (lit - 1.0);
}

fn reflectance(albedo: vec3f, metal: f32) -> vec3f {
    return mix(vec3f(frame.plain_reflectance), albedo, metal);
}

fn ambient_reflection(facing: f32, gloss: f32, f0: vec3f) -> vec3f {
    let q = sqrt(saturate(gloss));
    let fresnel = pow(1.0 - 0.999 * saturate(facing), 5.0 * q) / (4.0 - 3.0 * q);
    return f0 * ((1.0 - fresnel) * (0.6 * q + 0.4)) + fresnel * q;
}

fn diffuse_albedo(albedo: vec3f, metal: f32) -> vec3f {
    return albedo * (1.0 - frame.metal_diffuse_loss * metal);
}

// The greatest value of a half float.
fn finite(color: vec3f) -> vec3f {
    return clamp(color, vec3f(-65504.0), vec3f(65504.0));
}

// The scene value of a surface. `highlights` already have its reflectance.
fn lit(surface: SurfacePoint, gloss: f32, albedo: vec3f, metal: f32, emission: vec3f,
    diffuse: vec3f, highlights: vec3f) -> vec3f {
    let ambient = dot(surface.normal, frame.rotation[1]) * frame.hemisphere.x + frame.hemisphere.y;
    let reflected = (diffuse + ambient) * diffuse_albedo(albedo, metal)
        + ambient * ambient_reflection(surface.facing, gloss, reflectance(albedo, metal));
    return finite(max(reflected + highlights + emission, vec3f()));
}

fn display(exposed: vec3f) -> vec3f {
    let inverse_t = pow(max(exposed * frame.white_balance, vec3f(TINY)), vec3f(-frame.contrast));
    return pow(1.0 + inverse_t, vec3f(-1.0 / DISPLAY_GAMMA));
}
