// The page's data, and the helpers that all its parts share. Text reaches the page only as text nodes.

/**
 * @typedef {{name: string, ms: number, usual_ms: number}} Growth
 * @typedef {{frame: number, frame_ms: number, usual_ms: number, cause: string, detail: string, passes: Growth[], spans: Growth[]}} Hitch
 * @typedef {{name: string, size: number[], gpu_ms: ?number, gpu_ms_p99: ?number, gpu_ms_max: ?number, cpu_ms: number, draws: number, triangles: number}} Pass
 * @typedef {{resource: number, writes: boolean, load: ?string, store: ?string, image: ?number}} Use
 * @typedef {{name: string, kind: string, format: ?string, size: ?number[], bytes: ?number, memory: ?number, lifetime: ?number[]}} Resource
 * @typedef {{resources: Resource[], passes: {name: string, dropped: boolean, uses: Use[]}[]}} Graph
 * @typedef {{passes: Pass[], hitches?: Hitch[], graph?: Graph, settings?: Object<string, string>}} Summary
 * @typedef {{frame: number[], cpu: number[], gpu: (?number)[], names: string[], slices: number[][], setups: string[], views: (?[number, string])[]}} Frames
 * @typedef {{image: number, encoding: string, channels: number, stride: number, size: number[], planes: string}} Texture
 * @typedef {{title: string, summary: Summary, picture: ?number, frames: Frames, textures: Texture[]}} Run
 * @typedef {{track: string, name: string, start: number, ms: number}} Slice
 */

/** @param {string} id @returns {any} */
function byId(id) {
  return document.getElementById(id);
}

/** @type {{runs: Run[], pictures: string[], second: ?number}} */
const report = JSON.parse(byId('data').textContent);

const state = {
  /** Run A, and run B if there is one. @type {Run[]} */
  runs: [],
  /** The first frame in view, and the one after the last. @type {number[]} */
  frameRange: [0, 1],
  frame: 0,
  /** The milliseconds of the frame that are in view, unless all are. @type {?number[]} */
  timeRange: null,
};

const RUN_LETTERS = ['A', 'B'];
const COLORS = { frame: '#f0923a', cpu: '#96c474', gpu: '#76acd6', hitch: '#e85c48', waiting: '#7d8890' };
/** The drawings are this many units wide, and their plots leave a margin for labels. */
const PLOT = { width: 1000, left: 64, right: 992 };

/**
 * @template {Element} T
 * @param {T} node @param {Object<string, string|number>} attributes @param {(Node|string)[]} children @returns {T}
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} tag @param {Object<string, string|number>} attributes @param {...(Node|string)} children @returns {HTMLElement} */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Object<string, string|number>} attributes @param {...(Node|string)} children @returns {SVGElement} */
function svg(tag, attributes, ...children) {
  return fill(/** @type {SVGElement} */ (document.createElementNS(byId('svg-template').namespaceURI, tag)), attributes, children);
}

/** @param {string} cell @param {(Node|string)[]} values @returns {HTMLElement} */
function row(cell, values) {
  return html('tr', {}, ...values.map((value) => html(cell, {}, value)));
}

/** @param {?number|undefined} value @returns {string} */
function formatMs(value) {
  return typeof value === 'number' ? value.toFixed(2) : 'n/a';
}

/** @param {number} value @param {number} low @param {number} high @returns {number} */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @param {PointerEvent|MouseEvent} event @param {string} text */
function showTooltip(event, text) {
  const tooltip = byId('tooltip');
  tooltip.textContent = text;
  tooltip.hidden = false;
  tooltip.style.left = `${Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 24)}px`;
  tooltip.style.top = `${Math.min(event.clientY + 18, innerHeight - tooltip.offsetHeight - 8)}px`;
}

/** @param {Element} node @param {(event: PointerEvent) => string} text */
function addTooltip(node, text) {
  node.addEventListener('pointermove', (event) => showTooltip(/** @type {PointerEvent} */ (event), text(/** @type {PointerEvent} */ (event))));
  node.addEventListener('pointerleave', () => { byId('tooltip').hidden = true; });
}

/** Returns how far along a plot the pointer is, from 0 to 1. @param {Element} plot @param {MouseEvent} event @returns {number} */
function shareAlong(plot, event) {
  const box = plot.getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * PLOT.width;
  return clamp((x - PLOT.left) / (PLOT.right - PLOT.left), 0, 1);
}

/** @param {number} share @returns {number} */
function plotX(share) {
  return PLOT.left + share * (PLOT.right - PLOT.left);
}

/**
 * Lets the pointer click in the plots inside `container`, drag over a part of them, or double-click.
 * The container lasts while its plots are drawn again, so no gesture is cut short.
 * @param {HTMLElement} container
 * @param {{click?: (share: number) => void, zoom: (from: number, to: number) => void, reset: () => void}} actions
 */
function addGestures(container, actions) {
  const MIN_DRAG = 0.008;
  const DOUBLE_CLICK_MS = 400;
  let start = /** @type {?number} */ (null);
  let lastClick = { share: -1, time: 0 };
  /** @param {number} from @param {number} to */
  const highlight = (from, to) => {
    for (const band of container.querySelectorAll('.selection')) {
      fill(band, { x: plotX(Math.min(from, to)), width: Math.abs(plotX(to) - plotX(from)) }, []);
    }
  };
  container.addEventListener('pointerdown', (event) => { start = shareAlong(container, event); });
  container.addEventListener('pointermove', (event) => {
    if (start !== null) highlight(start, shareAlong(container, event));
  });
  addEventListener('pointerup', (event) => {
    if (start === null) return;
    const [from, to] = [start, shareAlong(container, event)];
    start = null;
    highlight(0, 0);
    if (Math.abs(to - from) > MIN_DRAG) return actions.zoom(Math.min(from, to), Math.max(from, to));
    const isDouble = event.timeStamp - lastClick.time < DOUBLE_CLICK_MS && Math.abs(to - lastClick.share) < MIN_DRAG;
    lastClick = { share: to, time: event.timeStamp };
    return isDouble ? actions.reset() : actions.click?.(to);
  });
}

/** @param {Run} run @param {number} frame @returns {Slice[]} */
function slicesOf(run, frame) {
  const { names, slices } = run.frames;
  const numbers = slices[frame] ?? [];
  const found = [];
  for (let index = 0; index < numbers.length; index += 4) {
    const [track, name, start, length] = numbers.slice(index, index + 4);
    found.push({ track: names[track], name: names[name], start: start / 1000, ms: length / 1000 });
  }
  return found;
}

/** @param {Run} run @param {number} frame @returns {Hitch|undefined} */
function hitchAt(run, frame) {
  return run.summary.hitches?.find((hitch) => hitch.frame === frame);
}
