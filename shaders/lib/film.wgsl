// A film-like curve for each channel: a short toe, and a long shoulder that never clips.

// The terms of the quadratics above and below the line, from the constant up.
const ABOVE = vec3f(0.0, 0.035, 1.0);
const BELOW = vec3f(0.085, 0.58, 0.985);

fn filmic(light: vec3f) -> vec3f {
    return (ABOVE.z * light + ABOVE.y) * light / ((BELOW.z * light + BELOW.y) * light + BELOW.x);
}

// The light that comes out as `shown`.
fn unfilmic(shown: vec3f) -> vec3f {
    let a = ABOVE.z - BELOW.z * shown;
    let b = ABOVE.y - BELOW.y * shown;
    return (sqrt(b * b + 4.0 * a * BELOW.x * shown) - b) / (2.0 * a);
}

// From light to sRGB. Above the tone curve's floor, this cubic is within half a step of 255.
fn encode(light: vec3f) -> vec3f {
    let root = sqrt(light);
    return ((0.217817 * root - 0.543871) * root + 1.359945) * root - 0.032363;
}
