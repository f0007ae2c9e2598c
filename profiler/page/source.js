// A function's file with the ticks on each line. Only the lines in view are in the document.

const SOURCE_ROW = 18;
const SOURCE_MAX_COLUMNS = 500;

class SourceView {
  constructor(profile) {
    this.profile = profile;
    this.lines = [];
    $('source-scroll').onscroll = () => this.draw();
  }

  show({ selection, selected: fn }) {
    const { profile } = this;
    const { frames, functions, stacks, functionOf } = profile;
    const script = fn === undefined ? {} : profile.scriptOf(fn);
    const moved = fn !== this.fn;
    this.fn = fn;
    this.lines = script.lines ??= script.source?.split(/\r\n|[\n\r\u2028\u2029]/) ?? [];
    const note = !this.lines.length ? 'no source'
      : frames.line.some((line) => line) ? 'self and total samples by line' : 'this profile has no samples by line';
    const place = fn !== undefined && profile.placeOf(fn, { short: true });
    $('source-title').replaceChildren(...(fn === undefined ? [] : [
      profile.nameOf(fn), ' ', element('span', 'faint', place ? `${place} · ${note}` : note),
    ]));

    let hottest = functions.line[fn] ?? 0;
    if (this.lines.length) {
      const lineOf = (stack) => {
        const line = frames.line[stacks.frame[stack]];
        const isHere = functions.script[functionOf[stack]] === functions.script[fn];
        return isHere && line && line <= this.lines.length ? line : -1;
      };
      this.costs = selection.groupBy(this.lines.length + 1, lineOf);
      const { ticks } = this.costs.self;
      this.peak = ticks.reduce((a, b) => Math.max(a, b), 1);
      let most = 0;
      functionOf.forEach((owner, stack) => {
        if (owner !== fn || !selection.self.ticks[stack] || !(ticks[lineOf(stack)] > most)) return;
        hottest = lineOf(stack);
        most = ticks[hottest];
      });
    }
    $('source-lines').style.height = `${this.lines.length * SOURCE_ROW}px`;
    if (moved) this.reveal(functions.line[fn] ?? 0, hottest);
    this.draw();
  }

  // Shows the function from its first line if that leaves its hottest line in view.
  reveal(first, hottest) {
    const pane = $('source-scroll');
    const rows = pane.clientHeight / SOURCE_ROW;
    $('source-lines').style.paddingTop = '0';
    pane.scrollTo(0, (hottest - first < rows - 4 ? first - 2 : hottest - rows / 2) * SOURCE_ROW);
  }

  draw() {
    const { scrollTop, clientHeight } = $('source-scroll');
    const first = Math.floor(scrollTop / SOURCE_ROW);
    const visible = this.lines.slice(first, first + Math.ceil(clientHeight / SOURCE_ROW) + 1);
    $('source-lines').style.paddingTop = `${first * SOURCE_ROW}px`;
    $('source-lines').replaceChildren(...visible.map((text, i) => this.makeLine(first + i + 1, text)));
  }

  makeLine(line, text) {
    const [self, total] = [this.costs.self, this.costs.total].map(({ ticks }) => ticks[line]);
    const heat = element('span', '', self ? formatCount(self) : '');
    heat.style.background = `color-mix(in srgb, var(--heat) ${100 * Math.sqrt(self / this.peak)}%, transparent)`;
    return element('div', line === this.profile.functions.line[this.fn] ? 'line selected' : 'line',
      heat, element('span', '', total ? formatCount(total) : ''), element('span', 'faint', line),
      text.length > SOURCE_MAX_COLUMNS ? `${text.slice(0, SOURCE_MAX_COLUMNS)}…` : text);
  }
}

