// Culls the scene and selects its LODs for all of a viewport's views, and writes their indirect draws.
// It must decide as `src/render/cull` and `src/render/mesh_registry.rs` do.
//
// 1. `reset` clears the counts.
// 2. `cull_groups` lists the groups of up to 64 instances that each view may see.
// 3. `count_instances` counts, for each view, the instances of each cluster.
// 4. `write_draws` gives each cluster that has any a draw, and a range of the visible instances.
// 5. `write_instances` culls again, and fills those ranges.
#import math
#import instance

const GROUP_SIZE = 64u;
const DRAW_THREADS = 256u;
const UNLIMITED = 1e20;
// These numbers are from `src/render/mesh_registry.rs` and `src/render/cull/frustum.rs`.
const SHRINK_FROM = 0.7;
const GRASS_THINNING = 0.7;
// These are from `InstanceFlags`, `EntityFilter` and `VIEW_STATISTICS`.
const HIDDEN = 1u;
const SHADOW_ONLY = 2u;
const NO_ENTITIES = 0u;
const VISIBLE_ENTITIES = 1u;
const ALL_ENTITIES = 3u;
const VIEW_STATISTICS = 11u;
// A visible group is one word, with its view above these bits.
const GROUP_INDEX_BITS = 28u;

// The intersection of a box and an upright cylinder about its centre.
struct Volume {
    center: vec3f,
    radius: f32,
    half_extents: vec3f,
}

// A range holds a distance for cover, and one for decoration, which the detail setting scales.
struct Group {
    volume: Volume,
    range: vec2f,
    first: u32,
    count: u32,
    // A bit is set for each viewport that has the group.
    viewports: u32,
}

struct Mesh {
    volume: Volume,
    first_lod: u32,
    lod_count: u32,
    // A bit is set for each `MeshFilter` that accepts the mesh.
    filters: u32,
}

struct Lod {
    range: vec2f,
    error: f32,
    level: u32,
    first_cluster: u32,
    cluster_count: u32,
    extras: u32,
}

struct Cluster {
    volume: Volume,
    first_index: u32,
    index_count: u32,
    category: u32,
}

struct DrawArguments {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

struct CullView {
    // Each row is a plane that faces inward, relative to the eye.
    planes: array<mat4x4f, 2>,
    eye: vec3f,
    magnification: f32,
    focus: vec3f,
    detail: f32,
    // A LOD may have this many metres of error, plus `tolerance_per_metre` times its distance.
    tolerance: f32,
    tolerance_per_metre: f32,
    max_distance: f32,
    mesh_filter: u32,
    entity_filter: u32,
    // If this is set, only what touches `tiles` is drawn. The rows `u` and `v` map the world onto them.
    has_tiles: u32,
    extras: u32,
    shows_lods: u32,
    u: vec4f,
    v: vec4f,
    // Each of the 64 rows is two words.
    tiles: array<vec4u, 32>,
}

struct CullParams {
    view_count: u32,
    viewport: u32,
    // The groups of the entities are not stored. They follow this many that are.
    group_count: u32,
    bucket_count: u32,
    cluster_count: u32,
    first_entity: u32,
    entity_count: u32,
    first_view_statistic: u32,
    first_cluster_statistic: u32,
    statistics_to_reset: u32,
    views: array<CullView, 11>,
}

var<uniform> params: CullParams;
var<storage> groups: array<Group>;
var<storage> meshes: array<Mesh>;
var<storage> lods: array<Lod>;
var<storage> clusters: array<Cluster>;
// Each material has a first cluster, and one past its last.
var<storage> buckets: array<vec2u>;

// The two totals come first. Each view then has its buckets' draws, and its clusters' instances.
var<storage, read_write> counts: array<atomic<u32>>;
var<storage, read_write> visible_groups: array<u32>;
var<storage, read_write> visible_instances: array<u32>;
var<storage, read_write> draws: array<DrawArguments>;
var<storage, read_write> statistics: array<atomic<u32>>;

const GROUP_TOTAL = 0u;
const INSTANCE_TOTAL = 1u;

fn bucket_counter(view: u32, bucket: u32) -> u32 {
    return 2u + view * (params.bucket_count + params.cluster_count) + bucket;
}

fn cluster_counter(view: u32, cluster: u32) -> u32 {
    return bucket_counter(view, params.bucket_count + cluster);
}

fn transform_volume(volume: Volume, instance: StoredInstance) -> Volume {
    let x = rotate(instance.rotation, vec3f(instance.scale.x, 0.0, 0.0));
    let y = rotate(instance.rotation, vec3f(0.0, instance.scale.y, 0.0));
    let z = rotate(instance.rotation, vec3f(0.0, 0.0, instance.scale.z));
    let radius = volume.radius * max(length(x), length(z)) + length(y.xz) * volume.half_extents.y;
    let extents = mat3x3f(abs(x), abs(y), abs(z)) * volume.half_extents;
    return Volume(instance.position + mat3x3f(x, y, z) * volume.center, radius, min(extents, vec3f(radius, UNLIMITED, radius)));
}

fn distance_to(volume: Volume, point: vec3f) -> f32 {
    return length(max(abs(point - volume.center) - volume.half_extents, vec3f(0.0)));
}

fn is_inside(planes: mat4x4f, center: vec3f, extents: vec3f) -> bool {
    let reach = mat3x4f(abs(planes[0]), abs(planes[1]), abs(planes[2])) * extents;
    return all(planes * vec4f(center, 1.0) + reach >= vec4f(0.0));
}

fn is_in_frustum(view: u32, volume: Volume) -> bool {
    let center = volume.center - params.views[view].eye;
    return is_inside(params.views[view].planes[0], center, volume.half_extents)
        && is_inside(params.views[view].planes[1], center, volume.half_extents);
}

// Returns a row of tiles with every bit set from column `first` on.
fn columns_from(first: u32) -> vec2u {
    let shifts = vec2u(first, max(first, 32u) - 32u);
    return select(vec2u(0xffffffffu) << (shifts & vec2u(31u)), vec2u(0u), shifts >= vec2u(32u));
}

fn touches_tiles(view: u32, volume: Volume) -> bool {
    let u = params.views[view].u;
    let v = params.views[view].v;
    let center = vec2f(dot(u, vec4f(volume.center, 1.0)), dot(v, vec4f(volume.center, 1.0)));
    let extent = vec2f(dot(abs(u.xyz), volume.half_extents), dot(abs(v.xyz), volume.half_extents));
    let first = vec2u(clamp((center - extent) * 64.0, vec2f(0.0), vec2f(64.0)));
    let end = vec2u(clamp((center + extent) * 64.0 + 1.0, vec2f(0.0), vec2f(64.0)));
    let columns = columns_from(first.x) & ~columns_from(end.x);
    var touched = vec2u(0u);
    for (var row = first.y; row < end.y; row++) {
        let pair = params.views[view].tiles[row / 2u];
        touched |= select(pair.xy, pair.zw, row % 2u == 1u) & columns;
    }
    return any(touched != vec2u(0u));
}

fn is_visible(view: u32, volume: Volume, ignores_tiles: bool) -> bool {
    if !is_in_frustum(view, volume) || distance_to(volume, params.views[view].eye) >= params.views[view].max_distance {
        return false;
    }
    return params.views[view].has_tiles == 0u || ignores_tiles || touches_tiles(view, volume);
}

// Returns the distance divided by the zoom, or the distance to the focus if that is less.
fn zoomed_distance(view: u32, zoom: f32, volume: Volume) -> f32 {
    return min(distance_to(volume, params.views[view].eye) / zoom, distance_to(volume, params.views[view].focus));
}

fn max_distance(view: u32, range: vec2f) -> f32 {
    return min(range.x, range.y * params.views[view].detail);
}

// The clusters of one instance that a view may draw.
struct Selection {
    first_cluster: u32,
    cluster_count: u32,
    // Its height is scaled as it is drawn.
    instance: StoredInstance,
    word: u32,
    ignores_tiles: bool,
}

fn select_lod(view: u32, index: u32, is_entity: bool) -> Selection {
    var instance = instances[index];
    let mesh = meshes[instance.mesh];
    let entities = params.views[view].entity_filter;
    let ignores_tiles = is_entity && entities == ALL_ENTITIES;
    let is_filtered = (mesh.filters & params.views[view].mesh_filter) == 0u
        || instance.flags == HIDDEN
        || (instance.flags == SHADOW_ONLY && entities == VISIBLE_ENTITIES);
    let volume = transform_volume(mesh.volume, instance);
    if is_filtered || !is_visible(view, volume, ignores_tiles) {
        return Selection();
    }

    let magnification = params.views[view].magnification;
    let end = max_distance(view, lods[mesh.first_lod + mesh.lod_count - 1u].range);
    let is_limited = end < 0.01 * UNLIMITED;
    let random = f32((bitcast<u32>(instance.position.x) * 0x9e3779b9u) >> 8u) / 16777216.0;
    let zoom = select(magnification, pow(magnification, 1.0 - GRASS_THINNING * random), is_limited && magnification > 1.0);
    let distance = zoomed_distance(view, zoom, volume);
    let height = select(1.0, ramp(end, end * SHRINK_FROM, distance), is_limited);
    let metres = params.views[view].tolerance + params.views[view].tolerance_per_metre * zoomed_distance(view, magnification, volume) * magnification;
    let tolerance = metres / max_component(instance.scale);
    instance.scale.y *= height;

    for (var level = 0u; level < mesh.lod_count && height > 0.0; level++) {
        let lod = lods[mesh.first_lod + level];
        if distance < max_distance(view, lod.range) && lod.error <= tolerance && lod.extras <= params.views[view].extras {
            let byte = select(u32(height * 255.0 + 0.5), min(lod.level, 255u), params.views[view].shows_lods == 1u);
            return Selection(lod.first_cluster, lod.cluster_count, instance, index | (byte << INSTANCE_INDEX_BITS), ignores_tiles);
        }
    }
    return Selection();
}

// Selects for one member of the visible group in `word`.
fn select_member(word: u32, member: u32) -> Selection {
    let group = word & ((1u << GROUP_INDEX_BITS) - 1u);
    let is_entity = group >= params.group_count;
    var first = params.first_entity + (group - params.group_count) * GROUP_SIZE;
    var count = params.first_entity + params.entity_count - first;
    if !is_entity {
        first = groups[group].first;
        count = groups[group].count;
    }
    if member >= count {
        return Selection();
    }
    return select_lod(word >> GROUP_INDEX_BITS, first + member, is_entity);
}

fn is_cluster_drawn(view: u32, selection: Selection, cluster: u32) -> bool {
    return clusters[cluster].index_count > 0u
        && (selection.cluster_count == 1u || is_visible(view, transform_volume(clusters[cluster].volume, selection.instance), selection.ignores_tiles));
}

@compute @workgroup_size(GROUP_SIZE)
fn reset(@builtin(global_invocation_id) id: vec3u) {
    if id.x < bucket_counter(params.view_count, 0u) {
        atomicStore(&counts[id.x], 0u);
    }
    if id.x < params.statistics_to_reset {
        atomicStore(&statistics[id.x], 0u);
    }
}

fn is_group_visible(view: u32, index: u32) -> bool {
    if index >= params.group_count {
        return (index - params.group_count) * GROUP_SIZE < params.entity_count && params.views[view].entity_filter != NO_ENTITIES;
    }
    let group = groups[index];
    return ((group.viewports >> params.viewport) & 1u) == 1u
        && zoomed_distance(view, params.views[view].magnification, group.volume) < max_distance(view, group.range)
        && is_visible(view, group.volume, false);
}

@compute @workgroup_size(GROUP_SIZE)
fn cull_groups(@builtin(global_invocation_id) id: vec3u) {
    if is_group_visible(id.y, id.x) {
        visible_groups[atomicAdd(&counts[GROUP_TOTAL], 1u)] = id.x | (id.y << GROUP_INDEX_BITS);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn count_instances(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) workgroups: vec3u, @builtin(local_invocation_index) member: u32) {
    for (var index = workgroup.x; index < atomicLoad(&counts[GROUP_TOTAL]); index += workgroups.x) {
        let view = visible_groups[index] >> GROUP_INDEX_BITS;
        let selection = select_member(visible_groups[index], member);
        for (var cluster = selection.first_cluster; cluster < selection.first_cluster + selection.cluster_count; cluster++) {
            if is_cluster_drawn(view, selection, cluster) {
                atomicAdd(&counts[cluster_counter(view, cluster)], 1u);
            }
        }
    }
}

// Each thread has a number of draws and of instances, which become the first of each that it writes.
var<workgroup> shares: array<vec2u, DRAW_THREADS>;

// One workgroup writes one bucket of one view. A prefix sum keeps its draws in the clusters' order, so
// that two surfaces at the same depth do not take turns.
@compute @workgroup_size(DRAW_THREADS)
fn write_draws(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let view = workgroup.y;
    let bucket = buckets[workgroup.x];
    let per_thread = (bucket.y - bucket.x + DRAW_THREADS - 1u) / DRAW_THREADS;
    let first = bucket.x + thread * per_thread;
    let end = min(first + per_thread, bucket.y);

    var share = vec2u(0u);
    for (var cluster = first; cluster < end; cluster++) {
        let count = atomicLoad(&counts[cluster_counter(view, cluster)]);
        share += vec2u(u32(count > 0u), count);
    }
    shares[thread] = share;
    workgroupBarrier();

    let view_statistics = params.first_view_statistic + view * VIEW_STATISTICS;
    if thread == 0u {
        var total = vec2u(0u);
        for (var other = 0u; other < DRAW_THREADS; other++) {
            total += shares[other];
        }
        atomicStore(&counts[bucket_counter(view, workgroup.x)], total.x);
        atomicAdd(&statistics[view_statistics], total.x);
        var start = vec2u(view * params.cluster_count + bucket.x, atomicAdd(&counts[INSTANCE_TOTAL], total.y));
        for (var other = 0u; other < DRAW_THREADS; other++) {
            let size = shares[other];
            shares[other] = start;
            start += size;
        }
    }
    workgroupBarrier();

    var next = shares[thread];
    for (var index = first; index < end; index++) {
        // The counter becomes the place of the cluster's next instance.
        let count = atomicExchange(&counts[cluster_counter(view, index)], next.y);
        if count > 0u {
            let cluster = clusters[index];
            draws[next.x] = DrawArguments(cluster.index_count, count, cluster.first_index, 0u, next.y);
            atomicAdd(&statistics[view_statistics + 1u + cluster.category], cluster.index_count / 3u * count);
            atomicAdd(&statistics[params.first_cluster_statistic + index], count);
            next += vec2u(1u, count);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn write_instances(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) workgroups: vec3u, @builtin(local_invocation_index) member: u32) {
    for (var index = workgroup.x; index < atomicLoad(&counts[GROUP_TOTAL]); index += workgroups.x) {
        let view = visible_groups[index] >> GROUP_INDEX_BITS;
        let selection = select_member(visible_groups[index], member);
        for (var cluster = selection.first_cluster; cluster < selection.first_cluster + selection.cluster_count; cluster++) {
            if is_cluster_drawn(view, selection, cluster) {
                visible_instances[atomicAdd(&counts[cluster_counter(view, cluster)], 1u)] = selection.word;
            }
        }
    }
}
