// Holds what the reader has chosen, and keeps the views in step with it.

class Page {
  constructor(profile) {
    this.profile = profile;
    // A comparison has the two profiles as threads 0 and 1.
    this.state = { thread: profile.isComparison ? 1 : -1, range: null, idle: false, inverted: false, matches: null };
    this.timeline = new Timeline(profile, (range) => this.update({ range }));
    this.flame = new FlameGraph(profile, (node) => {
      this.focus({ zoomed: node, ...(node.parent && { selected: node.fn }) });
      this.flame.revealCallees();
    });
    this.table = new FunctionTable(profile, (selected) => this.focus({ selected }));
    this.source = new SourceView(profile);
    this.fillHeader();
    this.listen();
    this.update({});
    document.title = $('title').textContent = profile.title || this.mainScript() || 'Profile';
  }

  // The file of the outermost script function on the heaviest path.
  mainScript() {
    let [node] = this.state.zoomed.children;
    while (node && this.profile.kindOf(node.fn) !== 'script') [node] = node.children;
    return node && fileNameOf(this.profile.scriptOf(node.fn).url);
  }

  fillHeader() {
    const { threads, samples, isIdle, isComparison, categories } = this.profile;
    threads.forEach((name, index) => $('thread').append(new Option(name, index)));
    $('thread').hidden = isComparison || threads.length < 2;
    $('timeline').hidden = isComparison;
    $('idle-label').hidden = !samples.state.some((state) => isIdle[state]);
    const legend = isComparison
      ? [['slower', 'Slower'], ['faster', 'Faster'], ['muted', 'Within sampling noise']]
      : categories.map((category) => [category, CATEGORY_LABELS[category]]);
    $('legend').append(...legend.map(([color, label]) => element('span', '', swatch(color), label)));
  }

  listen() {
    const zoomOut = () => {
      $('flame').scrollTop = 0;
      this.focus({ zoomed: this.state.zoomed.tree.root });
    };
    $('thread').onchange = ({ target }) => this.update({ thread: Number(target.value) });
    $('idle').onchange = ({ target }) => this.update({ idle: target.checked });
    $('inverted').onchange = ({ target }) => {
      $('flame').scrollTop = 0;
      this.update({ inverted: target.checked, zoomed: undefined });
    };
    $('search').oninput = ({ target }) => this.search(target.value.toLowerCase());
    $('reset-range').onclick = () => this.update({ range: null });
    $('reset-zoom').onclick = zoomOut;
    $('legend-bar').onpointerdown = ({ pointerId }) => $('legend-bar').setPointerCapture(pointerId);
    $('legend-bar').onpointermove = ({ pointerId, clientY }) => {
      if (!$('legend-bar').hasPointerCapture(pointerId)) return;
      $('panes').style.height = `${Math.max(0, innerHeight - clientY - $('legend-bar').offsetHeight / 2)}px`;
      this.flame.draw();
      this.source.draw();
    };
    onkeydown = (event) => {
      if (event.target === $('search')) return;
      if (event.key === 'Escape') zoomOut();
      if (event.key === '/') {
        event.preventDefault();
        $('search').focus();
      }
    };
    onresize = matchMedia('(prefers-color-scheme: dark)').onchange = () => this.focus({});
  }

  // For changes to which samples count, or to the tree they make.
  update(changes) {
    const { profile } = this;
    const state = Object.assign(this.state, changes);
    state.selection = new SampleSelection(profile, state);
    state.base = profile.isComparison ? new SampleSelection(profile, { ...state, thread: 0 }) : null;
    const tree = new Tree(state.selection, state.base, state.inverted);
    state.zoomed = state.zoomed?.counterpartIn(tree) ?? tree.root;
    this.showSummary();
    this.showFunctions();
    const { functions } = this.table;
    this.focus({ selected: state.selected ?? functions.find((fn) => profile.scriptOf(fn).source) ?? functions[0] });
  }

  // For changes to what is looked at.
  focus(changes) {
    const state = Object.assign(this.state, changes);
    $('reset-zoom').hidden = !state.zoomed.parent;
    if (!this.profile.isComparison) this.timeline.show(state);
    this.flame.show(state);
    this.table.select(state.selected);
    this.source.show(state);
  }

  search(query) {
    const { profile } = this;
    this.state.matches = query
      ? profile.functions.name.map((name, fn) =>
        `${name} ${profile.placeOf(fn, { short: true })}`.toLowerCase().includes(query))
      : null;
    this.showFunctions();
    this.flame.show(this.state);
    this.flame.revealMatch();
  }

  showFunctions() {
    const { matches, selection } = this.state;
    this.table.show(this.state);
    $('matches').textContent = '';
    if (!matches) return;
    const { functionOf } = this.profile;
    const [time] = selection.groupBy(1, (stack) => (matches[functionOf[stack]] ? 0 : -1)).total.time;
    $('matches').textContent = `Matches: ${formatTime(time)}, ${formatShare(time, selection.all.time)}`;
  }

  showSummary() {
    const { selection: { all }, base, range } = this.state;
    const { clock, dropped } = this.profile;
    $('reset-range').hidden = !range;
    $('summary').textContent = [
      `${formatCount(all.ticks)} samples`,
      `${formatTime(all.time)} of ${clock} time`,
      base && `${formatChange(all.time - base.all.time)} from ${formatTime(base.all.time)}`,
      range && `from ${range.map(formatTime).join(' to ')}`,
      dropped && `${formatCount(dropped)} ticks dropped`,
    ].filter(Boolean).join(' · ');
  }
}

new Page(new Profile(JSON.parse($('data').textContent)));
