// What a scope's glass and the air in front of it do to its picture: mirage, raindrops, veiling glare and dimming.
// Points are in lens space, which is 1 at the rim, with Y down.
#import math

// The lens is this many places for a raindrop across its radius, and a drop lasts about this many seconds.
const DROP_CELLS = 3.4;
const DROP_SECONDS = 7.0;

// `src/render/frame.rs` says what the fields mean.
struct Glass {
    veil: vec3f,
    transmission: f32,
    sun: vec2f,
    mirage: f32,
    mirage_frequency: f32,
    mirage_drift: vec2f,
    raindrops: f32,
}

// Hot air boils in flat cells. The wind lays them over and carries them across.
fn mirage_shift(glass: Glass, point: vec2f) -> vec2f {
    let cell = (point * vec2f(0.4, 1.0) * glass.mirage_frequency - glass.mirage_drift) * TAU;
    let coarse = sin(cell.y + 1.7 * sin(cell.x));
    let fine = sin(2.0 * cell.y + 2.0 * cell.x + 1.3 * coarse);
    // The air is hottest along the ground, which is under the point of aim.
    return vec2f(fine, coarse + 0.4 * fine) * (glass.mirage * ramp(-0.55, -0.05, point.y));
}

// XY is how far a drop on the objective bends the picture, and Z is how much its edge darkens it.
fn raindrop(glass: Glass, point: vec2f, seconds: f32) -> vec3f {
    let grid = point * DROP_CELLS + 0.5;
    let cell = vec2i(floor(grid));
    let life = seconds / DROP_SECONDS + hash(vec3i(cell, 0));
    let seed = hash(vec3i(cell, i32(life) + 1));
    let middle = vec2f(0.3 + 0.4 * fract(seed * 37.0), 0.3 + 0.15 * fract(seed * 91.0) + 0.25 * fract(life) * fract(life));
    let offset = fract(grid) - middle;
    let radius = length(offset) / (0.13 + 0.15 * fract(seed * 13.0));
    let presence = f32(seed < glass.raindrops) * ramp(1.0, 0.75, fract(life)) * ramp(1.0, 0.7, radius);
    return vec3f(offset * (-1.6 / DROP_CELLS), 0.5 * radius * radius + 0.25 * offset.y) * presence;
}

// The veil is thickest on the sun's side, and has a ghost of the aperture across the middle from it.
fn veiling_glare(glass: Glass, point: vec2f) -> vec3f {
    let toward = glass.sun / max(length(glass.sun), 1.0);
    let ghost = ramp(0.3, 0.26, length(point + toward * 0.45));
    let wash = 0.65 + 0.45 * dot(point, toward);
    return glass.veil * (wash * wash + vec3f(0.03, 0.09, 0.07) * ghost);
}
