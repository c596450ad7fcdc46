// One texture of the frame graph, with a choice of channel and range, and the value under the pointer.

const CHANNEL_NAMES = ['r', 'g', 'b', 'a'];

/** The texture that is shown, with the values of each channel. @type {?{texture: Texture, channels: (Float32Array|Uint32Array)[]}} */
let viewed = null;

/** @param {Texture} texture @returns {Promise<(Float32Array|Uint32Array)[]>} */
async function decodeChannels({ planes, size, channels, encoding }) {
  const deflated = Uint8Array.from(atob(planes), (letter) => letter.charCodeAt(0));
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = size[0] * size[1];
  return Array.from({ length: channels }, (_, channel) => {
    const bits = new Uint32Array(count);
    for (let byte = 0; byte < 4; byte++) {
      const plane = (4 * channel + byte) * count;
      for (let texel = 0; texel < count; texel++) bits[texel] |= bytes[plane + texel] << (8 * byte);
    }
    return encoding === 'integer' ? bits : new Float32Array(bits.buffer);
  });
}

/** @param {Texture} texture @param {string} title */
async function showTexture(texture, title) {
  viewed = { texture, channels: await decodeChannels(texture) };
  const names = [...(texture.channels > 1 ? ['rgb'] : []), ...CHANNEL_NAMES.slice(0, texture.channels)];
  byId('channel').replaceChildren(...names.map((name) => html('option', {}, name)));
  byId('texture-title').textContent = texture.stride > 1 ? `${title}, one texel in ${texture.stride} each way` : title;
  byId('texel').textContent = 'Point for a value.';
  byId('viewer').hidden = false;
  if (texture.encoding === 'depth' || texture.encoding === 'integer') return fitRange();
  [byId('black').value, byId('white').value] = [0, 1];
  drawTexture();
}

/** Returns the channels that give red, green and blue. @param {NonNullable<typeof viewed>} shown @returns {(Float32Array|Uint32Array|undefined)[]} */
function shownChannels({ channels }) {
  const index = CHANNEL_NAMES.indexOf(byId('channel').value);
  return index < 0 ? [channels[0], channels[1], channels[2]] : [channels[index], channels[index], channels[index]];
}

/** Depth of 0 is where nothing was drawn, and is left out. */
function fitRange() {
  if (!viewed) return;
  let [low, high] = [Infinity, -Infinity];
  for (const values of shownChannels(viewed)) {
    for (const value of values ?? []) {
      if (Number.isFinite(value) && (value !== 0 || viewed.texture.encoding !== 'depth')) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
  }
  [byId('black').value, byId('white').value] = low <= high ? [low.toPrecision(7), high.toPrecision(7)] : [0, 1];
  drawTexture();
}

/** A value that is not finite is magenta. */
function drawTexture() {
  if (!viewed) return;
  const { size, encoding } = viewed.texture;
  const [low, high] = [byId('black').valueAsNumber, byId('white').valueAsNumber];
  const isLinear = encoding === 'linear' || encoding === 'depth';
  const channels = shownChannels(viewed);
  const image = new ImageData(size[0], size[1]);
  for (let texel = 0; texel < size[0] * size[1]; texel++) {
    const values = channels.map((channel) => channel?.[texel] ?? 0);
    const shares = values.map((value) => clamp((value - low) / Math.max(high - low, Number.MIN_VALUE), 0, 1));
    const color = values.every(Number.isFinite) ? shares.map((share) => 255 * (isLinear ? Math.sqrt(share) : share)) : [255, 0, 255];
    image.data.set([...color, 255], 4 * texel);
  }
  const canvas = byId('texture');
  [canvas.width, canvas.height] = size;
  canvas.getContext('2d').putImageData(image, 0, 0);
}

/** @param {PointerEvent} event */
function showTexel(event) {
  if (!viewed) return;
  const { size, stride, encoding } = viewed.texture;
  const canvas = byId('texture');
  const x = clamp(Math.floor((event.offsetX / canvas.clientWidth) * size[0]), 0, size[0] - 1);
  const y = clamp(Math.floor((event.offsetY / canvas.clientHeight) * size[1]), 0, size[1] - 1);
  /** @param {number} value */
  const format = (value) => (encoding === 'integer' ? `0x${value.toString(16).padStart(8, '0')}` : value.toPrecision(5));
  const values = viewed.channels.map((channel, index) => `${CHANNEL_NAMES[index]} ${format(channel[y * size[0] + x])}`);
  byId('texel').textContent = `${x * stride}, ${y * stride}: ${values.join('  ')}`;
}
