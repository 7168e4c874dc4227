// Tile lists. One bit for each light and each column or row of tiles, ANDed, saves every tile from
// testing every light. Points have the first half of a line's words, and spots the second.

// The game's way: each tile tests every light itself.
override PLAIN: bool = false;

const WORDS: u32 = 2 * MAX_RECORDS / 32;

@group(0) @binding(3) var<storage, read_write> lookup: array<Lookup>;
@group(0) @binding(4) var<storage, read_write> entries: array<u32>;
@group(0) @binding(5) var<storage, read_write> counters: array<atomic<u32>, 2>;
@group(0) @binding(6) var<storage, read_write> lines: array<u32>;
@group(0) @binding(7) var depths: texture_depth_2d;

struct Extent {
    sphere: vec4f,
    near: f32,
    far: f32,
    light_type: f32,
}

fn extent(light_set: u32, light: u32) -> Extent {
    let at = light_set * MAX_RECORDS + light % MAX_RECORDS;
    if light < MAX_RECORDS {
        let sphere = vec4f(points[at].position, points[at].radius);
        return Extent(sphere, sphere.z - sphere.w, sphere.z + sphere.w, points[at].light_type);
    }
    return Extent(spots[at].cull_sphere, spots[at].min_depth, spots[at].max_depth,
        spots[at].light_type);
}

// How many of a word's 32 lights exist.
fn lights_in(light_set: u32, word: u32) -> u32 {
    let count = frame.counts[2 * light_set + word * 32 / MAX_RECORDS];
    return min(count - min(count, word * 32 % MAX_RECORDS), 32);
}

// The planes at the start and the end of a column or row, each as (across, depth).
fn sides(axis: u32, index: u32) -> mat2x2f {
    let start = xy_at(vec2f(f32(index * TILE_SIZE)))[axis];
    let end = xy_at(vec2f(f32((index + 1) * TILE_SIZE)))[axis];
    return mat2x2f(normalize(vec2f(1.0, -start)), normalize(vec2f(1.0, -end)))
        * sign(frame.pixel_step[axis]);
}

fn reaches(light: Extent, axis: u32, planes: mat2x2f) -> bool {
    let past = vec2f(light.sphere[axis], light.sphere.z) * planes;
    let in_a_slice = light.far >= frame.near && light.near <= frame.far && light.near <= light.far;
    return in_a_slice && past.x >= -light.sphere.w && past.y <= light.sphere.w;
}

fn line_start(light_set: u32, line: u32) -> u32 {
    return (light_set * (frame.tile_grid.x + frame.tile_grid.y) + line) * WORDS;
}

@compute @workgroup_size(WORDS)
fn cs_mark_lines(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) word: u32) {
    let axis = u32(group.x >= frame.tile_grid.x);
    let planes = sides(axis, group.x - axis * frame.tile_grid.x);
    var bits = 0u;
    for (var bit = 0u; bit < lights_in(group.z, word); bit++) {
        bits |= u32(reaches(extent(group.z, word * 32 + bit), axis, planes)) << bit;
    }
    lines[line_start(group.z, group.x) + word] = bits;
}

fn lights_of_tile(group: vec3u, word: u32) -> u32 {
    if !PLAIN {
        return lines[line_start(group.z, group.x) + word]
            & lines[line_start(group.z, frame.tile_grid.x + group.y) + word];
    }
    let across = sides(0, group.x);
    let down = sides(1, group.y);
    var bits = 0u;
    for (var bit = 0u; bit < lights_in(group.z, word); bit++) {
        let light = extent(group.z, word * 32 + bit);
        bits |= u32(reaches(light, 0, across) && reaches(light, 1, down)) << bit;
    }
    return bits;
}

// The bits of a positive float sort as it does. The furthest is kept inverted, so both start at 0.
var<workgroup> nearest: atomic<u32>;
var<workgroup> furthest: atomic<u32>;
var<workgroup> counts: array<u32, WORDS>;
var<workgroup> opaque_counts: atomic<u32>;
var<workgroup> first: u32;

fn measure_depths(tile: vec2u, thread: u32) {
    var extremes = vec2u();
    for (var at = thread; at < TILE_SIZE * TILE_SIZE; at += WORDS) {
        let pixel = min(tile * TILE_SIZE + vec2u(at % TILE_SIZE, at / TILE_SIZE), frame.size - 1);
        let depth = bitcast<u32>(textureLoad(depths, pixel, 0));
        extremes = max(extremes, vec2u(depth, select(~depth, 0u, depth == 0)));
    }
    atomicMax(&nearest, extremes.x);
    atomicMax(&furthest, extremes.y);
}

@compute @workgroup_size(WORDS)
fn cs_list_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) word: u32) {
    measure_depths(group.xy, word);
    var bits = lights_of_tile(group, word);
    let is_spot = word >= WORDS / 2;
    let one = select(1u, 1u << 16, is_spot);
    counts[word] = countOneBits(bits) * one;
    workgroupBarrier();

    var before = 0u;
    for (var other = 0u; other < word; other++) {
        before += counts[other];
    }
    let total = before + counts[word];
    if word == WORDS - 1 {
        first = group.z * frame.pool_size
            + atomicAdd(&counters[group.z], (total & 0xFFFF) + (total >> 16));
    }
    var at = workgroupUniformLoad(&first) + (before & 0xFFFF) + (before >> 16);

    let has_surface = atomicLoad(&nearest) != 0;
    let near = view_depth(bitcast<f32>(atomicLoad(&nearest)));
    let far = view_depth(select(0.0, bitcast<f32>(~atomicLoad(&furthest)), has_surface));
    var marked = 0u;
    for (; bits != 0; bits &= bits - 1) {
        let index = word * 32 + firstTrailingBit(bits);
        let light = extent(group.z, index);
        let slices = select((slice_bit(light.far) << 1) - slice_bit(light.near),
            (1u << SLICE_COUNT) - 1, is_spot);
        let opaque = has_surface && light.near <= far && light.far >= near
            && marks(light.light_type);
        entries[at] = (index % MAX_RECORDS) | (slices << 16) | select(0u, OPAQUE_BIT, opaque);
        marked += select(0u, one, opaque);
        at++;
    }
    atomicAdd(&opaque_counts, marked);
    workgroupBarrier();
    if word == WORDS - 1 {
        lookup[lookup_index(group.z, group.xy)] = Lookup(first, total, atomicLoad(&opaque_counts));
    }
}
