// Joins the page's parts to its controls.

/** @returns {number} */
function frameCount() {
  return Math.max(1, ...state.runs.map((run) => run.frames.frame.length));
}

/** @param {number} frame */
function pickFrame(frame) {
  state.frame = clamp(frame, 0, frameCount() - 1);
  state.timeRange = null;
  drawCharts();
  drawFrame();
}

/** @param {number} first @param {number} end */
function zoomFrames(first, end) {
  state.frameRange = [first, end];
  drawCharts();
}

/** @param {?number[]} range */
function zoomTime(range) {
  state.timeRange = range;
  drawFrame();
}

/** Shows the runs that are chosen, with the worst hitch picked. */
function showRuns() {
  state.runs = ['run-a', 'run-b'].map((id) => report.runs[byId(id).value]).filter(Boolean);
  state.frameRange = [0, frameCount()];
  const passes = passNames().map((name) => html('option', { value: name }, name));
  byId('series').replaceChildren(html('option', { value: '' }, 'the whole frame'), ...passes);
  const hitches = state.runs.flatMap((run) => run.summary.hitches ?? []).filter((hitch) => hitch.cause !== 'loading');
  hitches.sort((a, b) => b.frame_ms - b.usual_ms - (a.frame_ms - a.usual_ms));
  pickFrame(hitches[0]?.frame ?? 0);
  drawHitches();
  drawPasses();
  drawSettings();
  drawGraph();
  loadPictures();
}

function start() {
  const options = () => report.runs.map((run, index) => html('option', { value: index }, `${index + 1}. ${run.title}`));
  byId('run-a').append(...options());
  byId('run-b').append(html('option', { value: '' }, 'none'), ...options());
  byId('run-b').value = report.second ?? '';
  /** @type {[string, string, (event: any) => void][]} */
  const listeners = [
    ['run-a', 'change', showRuns],
    ['run-b', 'change', showRuns],
    ['series', 'change', drawCharts],
    ['picture-controls', 'input', drawPictures],
    ['picture', 'pointerdown', dragWipe],
    ['picture', 'pointermove', dragWipe],
    ['viewer', 'input', drawTexture],
    ['channel', 'change', drawTexture],
    ['fit', 'click', fitRange],
    ['texture', 'pointermove', showTexel],
  ];
  for (const [id, type, listener] of listeners) byId(id).addEventListener(type, listener);
  addTooltip(byId('charts'), hoverCharts);
  addGestures(byId('charts'), {
    click: (share) => pickFrame(frameAt(share)),
    zoom: (from, to) => zoomFrames(frameAt(from), frameAt(to) + 1),
    reset: () => zoomFrames(0, frameCount()),
  });
  addGestures(byId('timelines'), {
    zoom: (from, to) => {
      const [low, high] = timeRange();
      zoomTime([from, to].map((share) => low + share * (high - low)));
    },
    reset: () => zoomTime(null),
  });
  addEventListener('keydown', (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && event.target === document.body) pickFrame(state.frame + step);
  });
  showRuns();
}

start();
