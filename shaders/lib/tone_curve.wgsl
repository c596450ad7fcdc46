// A filmic tone curve, per channel. It has a short toe, and a long shoulder that never clips.

// The curve is a ratio of two quadratics, whose coefficients start with the constant term.
const NUMERATOR = vec3f(0.0, 0.035, 1.0);
const DENOMINATOR = vec3f(0.085, 0.58, 0.985);

fn filmic(light: vec3f) -> vec3f {
    return (NUMERATOR.z * light + NUMERATOR.y) * light / ((DENOMINATOR.z * light + DENOMINATOR.y) * light + DENOMINATOR.x);
}

// Returns the light that `filmic` maps to `mapped`.
fn inverse_filmic(mapped: vec3f) -> vec3f {
    let a = NUMERATOR.z - DENOMINATOR.z * mapped;
    let b = NUMERATOR.y - DENOMINATOR.y * mapped;
    return (sqrt(b * b + 4.0 * a * DENOMINATOR.x * mapped) - b) / (2.0 * a);
}

// Above the black level, this cubic is within half an 8-bit step of true sRGB.
fn linear_to_srgb(light: vec3f) -> vec3f {
    let root = sqrt(light);
    return ((0.217817 * root - 0.543871) * root + 1.359945) * root - 0.032363;
}
