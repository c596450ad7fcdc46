// The charts of frame times. Both runs share their axes, their zoom and their cursor.

/** @typedef {{name: string, color: string, values: (?number)[]}} Series */

const CHART = { height: 190, top: 24, bottom: 168, gridLines: 4 };

/** @param {Run} run @returns {Series[]} */
function seriesOf(run) {
  const pass = byId('series').value;
  const { frame, cpu, gpu } = run.frames;
  if (pass) {
    /** @param {Slice} slice */
    const isWanted = (slice) => slice.track === 'gpu' && slice.name === pass;
    return [{ name: pass, color: COLORS.gpu, values: frame.map((_, index) => slicesOf(run, index).find(isWanted)?.ms ?? null) }];
  }
  /** @param {(?number)[]} times */
  const inMs = (times) => times.map((time) => (time === null ? null : time / 1000));
  return [
    { name: 'GPU', color: COLORS.gpu, values: inMs(gpu) },
    { name: 'CPU', color: COLORS.cpu, values: inMs(cpu) },
    { name: 'Frame', color: COLORS.frame, values: inMs(frame) },
  ];
}

/** Returns a round top for the frames in view. A loading frame runs off it. @param {Series[][]} allSeries @returns {number} */
function topOfScale(allSeries) {
  let slowest = 0.001;
  allSeries.forEach((series, side) => {
    const hitches = state.runs[side].summary.hitches ?? [];
    const loading = new Set(hitches.filter((hitch) => hitch.cause === 'loading').map((hitch) => hitch.frame));
    for (const { values } of series) {
      for (let frame = state.frameRange[0]; frame < state.frameRange[1]; frame++) {
        if (!loading.has(frame)) slowest = Math.max(slowest, values[frame] ?? 0);
      }
    }
  });
  const power = 10 ** Math.floor(Math.log10(slowest));
  return power * ([1.2, 1.6, 2, 2.4, 3.2, 4, 6, 8].find((step) => step * power >= slowest) ?? 10);
}

/** @param {number} frame @returns {number} */
function frameX(frame) {
  const [first, end] = state.frameRange;
  return plotX((frame + 0.5 - first) / (end - first));
}

/** @param {number} share @returns {number} */
function frameAt(share) {
  const [first, end] = state.frameRange;
  return Math.min(Math.floor(first + share * (end - first)), end - 1);
}

/** With more frames than the plot is wide, each point is the slowest of several. @param {Series} series @param {(ms: number) => number} y @returns {SVGElement} */
function drawSeries({ values, color }, y) {
  const [first, end] = state.frameRange;
  const step = Math.ceil((end - first) / PLOT.width);
  const points = [];
  for (let frame = first; frame < end; frame += step) {
    const known = values.slice(frame, Math.min(frame + step, end)).filter((value) => value !== null);
    if (known.length > 0) points.push(`${frameX(frame).toFixed(1)},${y(Math.max(...known)).toFixed(1)}`);
  }
  return svg('polyline', { points: points.join(' '), stroke: color });
}

/** @param {number} side @param {Series[]} series @param {number} topMs @returns {SVGElement} */
function drawChart(side, series, topMs) {
  const { height, top, bottom, gridLines } = CHART;
  const [first, end] = state.frameRange;
  const run = state.runs[side];
  /** @param {number} ms */
  const y = (ms) => bottom - (bottom - top) * Math.min(ms / topMs, 1);
  const chart = svg('svg', { viewBox: `0 0 ${PLOT.width} ${height}`, role: 'img', 'aria-label': 'Milliseconds for each frame' });
  for (let line = 0; line <= gridLines; line++) {
    const ms = (topMs * line) / gridLines;
    chart.append(svg('line', { x1: PLOT.left, x2: PLOT.right, y1: y(ms), y2: y(ms) }));
    chart.append(svg('text', { class: 'scale', x: PLOT.left - 6, y: y(ms) + 4, 'text-anchor': 'end' }, `${Number(ms.toPrecision(3))} ms`));
  }
  chart.append(svg('text', { x: PLOT.left, y: 15 }, `${RUN_LETTERS[side]}: ${run.title}`));
  series.forEach(({ name, color }, index) => {
    chart.append(svg('text', { x: PLOT.right - 50 * index, y: 15, 'text-anchor': 'end', style: `fill:${color}` }, name));
  });
  chart.append(svg('text', { class: 'first', x: PLOT.left, y: height - 6 }, `frame ${first}`));
  chart.append(svg('text', { class: 'last', x: PLOT.right, y: height - 6, 'text-anchor': 'end' }, `frame ${end - 1}`));
  chart.append(...series.map((one) => drawSeries(one, y)));
  for (const { frame } of run.summary.hitches ?? []) {
    const ms = series[series.length - 1].values[frame] ?? 0;
    if (frame >= first && frame < end) chart.append(svg('circle', { cx: frameX(frame), cy: y(ms), r: 3.5, fill: COLORS.hitch }));
  }
  if (state.frame >= first && state.frame < end) {
    chart.append(svg('line', { class: 'picked', x1: frameX(state.frame), x2: frameX(state.frame), y1: top, y2: bottom }));
  }
  chart.append(svg('line', { class: 'cursor', x1: -1, x2: -1, y1: top, y2: bottom }));
  chart.append(svg('rect', { class: 'selection', y: top, height: bottom - top }));
  return chart;
}

/** The series that are drawn, for each run. @type {Series[][]} */
let shownSeries = [];

function drawCharts() {
  shownSeries = state.runs.map(seriesOf);
  const topMs = topOfScale(shownSeries);
  byId('charts').replaceChildren(...shownSeries.map((series, side) => drawChart(side, series, topMs)));
}

/** Moves the cursor in every chart, and returns the figures under it. @param {PointerEvent} event @returns {string} */
function hoverCharts(event) {
  const frame = frameAt(shareAlong(byId('charts'), event));
  for (const cursor of byId('charts').querySelectorAll('.cursor')) fill(cursor, { x1: frameX(frame), x2: frameX(frame) }, []);
  const lines = shownSeries.map((series, side) => {
    const figures = series.map(({ name, values }) => `${name} ${formatMs(values[frame])}`).reverse();
    const hitch = hitchAt(state.runs[side], frame);
    return `${RUN_LETTERS[side]}: ${figures.join(', ')} ms${hitch ? ` (${hitch.cause})` : ''}`;
  });
  return [`Frame ${frame}`, ...lines].join('\n');
}
