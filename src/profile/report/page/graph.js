// The frame graph as a grid, with a column for each pass and a row for each resource.

/** @type {Object<string, string>} */
const LOAD_LETTERS = { clear: 'C', load: 'L', overwrite: 'O' };

/** @param {Graph} graph @param {Resource} resource @returns {Resource[]} */
function aliasesOf(graph, resource) {
  return graph.resources.filter((other) => other !== resource && other.memory !== null && other.memory === resource.memory);
}

/** @param {Graph} graph @param {Resource} resource @returns {string} */
function describeResource(graph, resource) {
  const { name, kind, format, size, bytes } = resource;
  const facts = size && bytes !== null ? `, ${size.join('×')}, ${format}, ${(bytes / 2 ** 20).toFixed(1)} MiB` : '';
  const aliases = aliasesOf(graph, resource).map((other) => other.name);
  return `${name}: ${kind}${facts}${aliases.length > 0 ? `\nshares its memory with ${aliases.join(', ')}` : ''}`;
}

/** A repeat has no textures of its own, and borrows those of the first. @param {number} image @returns {Texture|undefined} */
function textureOf(image) {
  const owner = report.runs.find((run) => run.title === state.runs[0].title && run.textures.length > 0);
  return owner?.textures.find((texture) => texture.image === image);
}

/** @param {Graph} graph @param {Graph['passes'][0]} pass @param {Use} use @returns {HTMLElement} */
function drawUse(graph, pass, use) {
  const resource = graph.resources[use.resource];
  const letter = use.load ? LOAD_LETTERS[use.load] : use.writes ? 'W' : 'R';
  const classes = [use.writes ? 'writes' : 'reads', pass.dropped ? 'dropped' : ''];
  const button = html('button', { class: classes.join(' '), 'aria-label': `${pass.name}, ${resource.name}` }, letter + (use.store === 'discard' ? 'd' : ''));
  const action = pass.dropped ? 'is dropped' : `${use.writes ? 'writes' : 'reads'} it${use.load ? `: ${use.load}, then ${use.store}` : ''}`;
  addTooltip(button, () => `${pass.name} ${action}\n${describeResource(graph, resource)}`);
  const texture = use.image === null ? undefined : textureOf(use.image);
  if (!texture) {
    button.classList.add('unseen');
    return button;
  }
  button.addEventListener('click', () => {
    byId('grid').querySelector('.shown')?.classList.remove('shown');
    button.classList.add('shown');
    showTexture(texture, `${resource.name} after ${pass.name}`);
  });
  return button;
}

function drawGraph() {
  const graph = state.runs[0].summary.graph;
  byId('viewer').hidden = true;
  if (!graph) return byId('grid').replaceChildren(html('p', {}, 'This run has no graph.'));
  const names = graph.passes.map((pass) => html('span', { class: pass.dropped ? 'dropped' : '' }, pass.name));
  const table = html('table', {}, row('th', ['', '', ...names]));
  graph.resources.forEach((resource, index) => {
    const label = html('td', { class: resource.kind }, resource.name);
    addTooltip(label, () => describeResource(graph, resource));
    const line = html('tr', {}, label, html('td', { class: 'memory' }, aliasesOf(graph, resource).length > 0 ? `m${resource.memory}` : ''));
    const lifetime = resource.kind === 'persistent' ? [0, graph.passes.length] : resource.kind === 'buffer' ? null : resource.lifetime;
    graph.passes.forEach((pass, column) => {
      const use = pass.uses.find((other) => other.resource === index);
      const isAlive = lifetime !== null && column >= lifetime[0] && column <= lifetime[1];
      line.append(html('td', { class: isAlive ? 'alive' : '' }, use ? drawUse(graph, pass, use) : ''));
    });
    table.append(line);
  });
  byId('grid').replaceChildren(table);
}
