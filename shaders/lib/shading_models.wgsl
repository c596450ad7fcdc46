// The shading models' numbers must match `ShadingModel` in `src/render/vertex.rs`.

const GROUND = 1u;
const SOFT = 2u;
const LAMP = 3u;
const UNLIT = 4u;
const CLOUD = 5u;
