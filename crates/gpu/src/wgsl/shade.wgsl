// The tiled pass and the per-light passes. Each patch of a tile first drops the lights that cannot
// touch its own surfaces, as bits, so that what is left keeps its order.

// The game's way: each pixel walks its tile's whole list.
override PLAIN: bool = false;

const PATCH_SIZE: u32 = 16;
const THREADS: u32 = PATCH_SIZE * PATCH_SIZE;
// Covers rounding.
const MARGIN: f32 = 1.001;

@group(1) @binding(0) var depths: texture_depth_2d;
@group(1) @binding(1) var normal_gloss: texture_2d<f32>;
@group(1) @binding(2) var albedo_metal: texture_2d<f32>;
@group(1) @binding(3) var emission_translucency: texture_2d<f32>;
@group(1) @binding(4) var diffuse_target: texture_storage_2d<rgba16float, write>;
@group(1) @binding(5) var specular_target: texture_storage_2d<rgba16float, write>;

var<workgroup> nearest: atomic<u32>;
var<workgroup> furthest: atomic<u32>;
// For each set, a bit for each of its tile's entries; then for each set, a bit for each record.
var<workgroup> kept: array<array<atomic<u32>, 2 * MAX_RECORDS / 32>, 4>;

// The lights that one pass draws: points, then spots.
struct Run {
    light_set: u32,
    alone: bool,
    first: u32,
    points: u32,
    count: u32,
}

fn run_of(index: u32, tile: vec2u) -> Run {
    let light_set = index % 2;
    if index >= 2 {
        let counts = vec2u(frame.counts[2 * light_set], frame.counts[2 * light_set + 1])
            * frame.has_lights_alone;
        return Run(light_set, true, 0, counts.x, counts.x + counts.y);
    }
    let found = lookup[lookup_index(light_set, tile)];
    let counts = vec2u(found.counts & 0xFFFF, found.counts >> 16) * (1 - frame.per_light_only);
    return Run(light_set, false, found.first, counts.x, counts.x + counts.y);
}

fn record_of(run: Run, at: u32) -> u32 {
    if run.alone {
        return run.light_set * MAX_RECORDS + select(at - run.points, at, at < run.points);
    }
    return run.light_set * MAX_RECORDS + (entries[run.first + at] & 0xFFFF);
}

fn is_drawn(run: Run, at: u32) -> bool {
    if !run.alone {
        return (entries[run.first + at] & OPAQUE_BIT) != 0;
    }
    let record = record_of(run, at);
    let light_type = select(spots[record].light_type, points[record].light_type, at < run.points);
    return frame.per_light_only != 0 || !marks(light_type);
}

fn in_range(light: ShadingLight, low: vec3f, high: vec3f) -> bool {
    let gap = light.position - clamp(light.position, low, high);
    return dot(gap, gap) * light.inverse_radius_squared < MARGIN;
}

fn may_reach(run: Run, at: u32, low: vec3f, high: vec3f) -> bool {
    let record = record_of(run, at);
    if at < run.points {
        return in_range(point_light(record), low, high);
    }
    // The pyramid round the cone: its four sides, and its near plane.
    let rows = spots[record].view_to_light;
    var planes = array(rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1],
        rows[2]);
    var inside = in_range(spot_light(record), low, high);
    for (var side = 0; side < 5; side++) {
        let plane = planes[side];
        let spread = dot(abs(plane.xyz), high - low) * MARGIN;
        inside &= dot(plane.xyz, high + low) + spread + 2.0 * plane.w >= 0.0;
    }
    return inside;
}

fn add_entry(sum: ptr<function, LightSum>, run: Run, at: u32, surface: SurfacePoint) {
    if at < run.points {
        add_point(sum, record_of(run, at), surface, true);
    } else {
        add_spot(sum, record_of(run, at), surface, true);
    }
}

fn keep_lights(corner: vec2u, thread: u32) {
    let z = vec2f(view_depth(bitcast<f32>(atomicLoad(&nearest))),
        view_depth(bitcast<f32>(~atomicLoad(&furthest))));
    let a = view_position(corner, 1.0);
    let b = view_position(corner + PATCH_SIZE - 1, 1.0);
    let low = min(min(a, b) * z.x, min(a, b) * z.y);
    let high = max(max(a, b) * z.x, max(a, b) * z.y);
    for (var index = 0u; index < 4; index++) {
        let run = run_of(index, corner / TILE_SIZE);
        for (var at = thread; at < run.count; at += THREADS) {
            if is_drawn(run, at) && may_reach(run, at, low, high) {
                atomicOr(&kept[index][at / 32], 1u << (at % 32));
            }
        }
    }
}

fn sum_lights(tile: vec2u, surface: SurfacePoint) -> LightSum {
    var sum = LightSum();
    for (var index = 0u; index < 4; index++) {
        let run = run_of(index, tile);
        if PLAIN {
            for (var at = 0u; at < run.count; at++) {
                if is_drawn(run, at) {
                    add_entry(&sum, run, at, surface);
                }
            }
            continue;
        }
        for (var word = 0u; word * 32 < run.count; word++) {
            for (var bits = atomicLoad(&kept[index][word]); bits != 0; bits &= bits - 1) {
                add_entry(&sum, run, word * 32 + firstTrailingBit(bits), surface);
            }
        }
    }
    return sum;
}

@compute @workgroup_size(PATCH_SIZE, PATCH_SIZE)
fn cs_shade(@builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) thread: u32) {
    let pixel = min(id.xy, frame.size - 1);
    let depth = textureLoad(depths, pixel, 0);
    if !PLAIN {
        if depth > 0.0 {
            atomicMax(&nearest, bitcast<u32>(depth));
            atomicMax(&furthest, ~bitcast<u32>(depth));
        }
        workgroupBarrier();
        if atomicLoad(&nearest) != 0 {
            keep_lights(id.xy / PATCH_SIZE * PATCH_SIZE, thread);
        }
        workgroupBarrier();
    }
    if any(id.xy != pixel) {
        return;
    }
    var sum = LightSum();
    if depth > 0.0 {
        let shape = textureLoad(normal_gloss, pixel, 0);
        let color = textureLoad(albedo_metal, pixel, 0);
        let tau = textureLoad(emission_translucency, pixel, 0).a;
        let position = view_position(pixel, view_depth(depth));
        sum = sum_lights(pixel / TILE_SIZE,
            surface_point(position, normalize(shape.xyz), shape.w, tau));
        sum.specular *= reflectance(color.rgb, color.a);
    }
    textureStore(diffuse_target, pixel, vec4f(finite(sum.diffuse), 1.0));
    textureStore(specular_target, pixel, vec4f(finite(sum.specular), 1.0));
}
