// The picked frame: a track for the CPU's stages, the GPU's passes and each thread's spans.

const TRACK_HEIGHT = 22;
const LETTER_WIDTH = 6.6;
const WAITING_STAGES = ['submit', 'present', 'acquire', 'wait'];

/** Returns the milliseconds in view, which both runs share. @returns {number[]} */
function timeRange() {
  const ends = state.runs.flatMap((run) => slicesOf(run, state.frame).map((slice) => slice.start + slice.ms));
  const lengths = state.runs.map((run) => (run.frames.frame[state.frame] ?? 0) / 1000);
  return state.timeRange ?? [0, Math.max(0.001, ...ends, ...lengths)];
}

/** Every thread that worked in the run has a track in each frame. @param {Run} run @returns {string[]} */
function tracksOf(run) {
  const tracks = new Set();
  for (const numbers of run.frames.slices) {
    for (let index = 0; index < numbers.length; index += 4) tracks.add(numbers[index]);
  }
  return [...tracks].map((index) => run.frames.names[index]);
}

/** @param {Slice} slice @returns {string} */
function sliceColor({ track, name }) {
  if (track === 'cpu') return WAITING_STAGES.includes(name) ? COLORS.waiting : COLORS.cpu;
  return track === 'gpu' ? COLORS.gpu : COLORS.frame;
}

/** @param {Run} run @param {number} side @returns {SVGElement} */
function drawTimeline(run, side) {
  const [from, to] = timeRange();
  const tracks = tracksOf(run);
  const bottom = (tracks.length + 1) * TRACK_HEIGHT;
  /** @param {number} ms */
  const x = (ms) => plotX(clamp((ms - from) / (to - from), 0, 1));
  const timeline = svg('svg', { viewBox: `0 0 ${PLOT.width} ${bottom + 6}`, role: 'img', 'aria-label': 'The timeline of the frame' });
  timeline.append(svg('text', { x: 8, y: 15 }, RUN_LETTERS[side]));
  timeline.append(svg('text', { class: 'first', x: PLOT.left, y: 15 }, `${formatMs(from)} ms`));
  timeline.append(svg('text', { class: 'last', x: PLOT.right, y: 15, 'text-anchor': 'end' }, `${formatMs(to)} ms`));
  tracks.forEach((track, index) => timeline.append(svg('text', { class: 'track', x: 8, y: (index + 1) * TRACK_HEIGHT + 15 }, track)));
  for (const slice of slicesOf(run, state.frame).filter(({ start, ms }) => start + ms >= from && start <= to)) {
    const y = (tracks.indexOf(slice.track) + 1) * TRACK_HEIGHT;
    const [left, width] = [x(slice.start), Math.max(x(slice.start + slice.ms) - x(slice.start), 1.5)];
    const box = svg('rect', { class: 'slice', x: left, y, width, height: TRACK_HEIGHT - 2, fill: sliceColor(slice) });
    addTooltip(box, () => `${slice.name}: ${slice.ms.toFixed(3)} ms, from ${slice.start.toFixed(3)}`);
    timeline.append(box);
    if (width > slice.name.length * LETTER_WIDTH + 6) timeline.append(svg('text', { class: 'label', x: left + 4, y: y + 14 }, slice.name));
  }
  timeline.append(svg('rect', { class: 'selection', y: TRACK_HEIGHT, height: bottom - TRACK_HEIGHT }));
  return timeline;
}

function drawFrame() {
  const times = state.runs.map((run, side) => {
    const time = run.frames.frame[state.frame];
    return `${RUN_LETTERS[side]} ${time === undefined ? 'has ended' : `${formatMs(time / 1000)} ms`}`;
  });
  byId('frame-title').textContent = `Frame ${state.frame}: ${times.join(', ')}`;
  const details = state.runs.flatMap((run, side) => {
    const hitch = hitchAt(run, state.frame);
    return hitch ? [`A hitch in run ${RUN_LETTERS[side]}: ${hitch.cause}. ${hitch.detail}`] : [];
  });
  byId('frame-detail').textContent = details.join(' ') || 'Drag over the timeline to zoom into it.';
  byId('timelines').replaceChildren(...state.runs.map(drawTimeline));

  const { setups, views } = state.runs[0].frames;
  const view = views[state.frame];
  const script = view ? setups[view[0]] + view[1] : '';
  byId('view').hidden = !view;
  byId('view-script').textContent = script;
  byId('view-download').href = `data:text/plain,${encodeURIComponent(script)}`;
}
