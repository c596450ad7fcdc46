// The tables of hitches, passes and settings.

/** @param {Growth[]} parts @returns {string} */
function describeGrowth(parts) {
  return parts.map(({ name, ms, usual_ms }) => `${name} +${(ms - usual_ms).toFixed(1)}`).join(', ');
}

function drawHitches() {
  const table = html('table', { class: 'hitches' }, row('th', ['Run', 'Frame', 'ms', 'Usual', 'Cause', 'Passes that grew', 'Spans that grew']));
  state.runs.forEach((run, side) => {
    for (const hitch of run.summary.hitches ?? []) {
      const { frame, frame_ms, usual_ms, cause, passes, spans } = hitch;
      const line = row('td', [RUN_LETTERS[side], String(frame), formatMs(frame_ms), formatMs(usual_ms), cause, describeGrowth(passes), describeGrowth(spans)]);
      addTooltip(line, () => hitch.detail);
      line.addEventListener('click', () => {
        pickFrame(frame);
        byId('charts').scrollIntoView({ block: 'center' });
      });
      table.append(line);
    }
  });
  byId('hitches').replaceChildren(table.children.length > 1 ? table : html('p', {}, 'No frame took much longer than its neighbours.'));
}

/** Lists the passes of either run, each once. @returns {string[]} */
function passNames() {
  return [...new Set(state.runs.flatMap((run) => run.summary.passes.map((pass) => pass.name)))];
}

function drawPasses() {
  const slowest = Math.max(0.001, ...state.runs.flatMap((run) => run.summary.passes.map((pass) => pass.gpu_ms ?? 0)));
  const table = html('table', {}, row('th', ['Pass', '', 'GPU ms', 'p99', 'Worst', 'CPU ms', 'Size', 'Draws', 'Triangles']));
  /** @type {((pass: Pass) => string)[]} */
  const columns = [
    (pass) => formatMs(pass.gpu_ms),
    (pass) => formatMs(pass.gpu_ms_p99),
    (pass) => formatMs(pass.gpu_ms_max),
    (pass) => formatMs(pass.cpu_ms),
    (pass) => (pass.size[0] === 0 ? 'compute' : pass.size.join('×')),
    (pass) => String(pass.draws),
    (pass) => String(pass.triangles),
  ];
  for (const name of passNames()) {
    const passes = state.runs.map((run) => run.summary.passes.find((pass) => pass.name === name));
    /** Stacks A's figure over B's. @param {(pass: Pass) => Node|string} cell */
    const stacked = (cell) => html('div', {}, ...passes.map((pass, side) => html('div', { class: 'ab'[side] }, pass ? cell(pass) : '–')));
    const bars = stacked((pass) => html('span', { class: 'bar', style: `width:${(100 * (pass.gpu_ms ?? 0)) / slowest}%` }));
    table.append(row('td', [name, bars, ...columns.map(stacked)]));
  }
  byId('passes').replaceChildren(table);
}

function drawSettings() {
  const settings = state.runs.map((run) => new Map(Object.entries(run.summary.settings ?? {})));
  const keys = [...new Set(settings.flatMap((values) => [...values.keys()]))];
  /** @param {string[]} shown */
  const table = (shown) => html('table', {}, row('th', ['Setting', ...RUN_LETTERS.slice(0, settings.length)]),
    ...shown.map((key) => row('td', [key, ...settings.map((values) => values.get(key) ?? '–')])));
  const differing = keys.filter((key) => settings.some((values) => values.get(key) !== settings[0].get(key)));
  const parts = [html('details', {}, html('summary', {}, 'All settings'), table(keys))];
  if (settings.length > 1) {
    parts.unshift(html('div', { id: 'differing' }, differing.length > 0 ? table(differing) : html('p', {}, 'No setting differs.')));
  }
  byId('settings').replaceChildren(...parts);
}
