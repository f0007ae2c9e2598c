// The VM's state over time. Dragging selects a range, and a click clears it.

const STATE_COLORS = {
  js: 'script', gc: 'gc', parser: 'compiler', 'bytecode compiler': 'compiler', compiler: 'compiler',
  external: 'native',
};
const TIMELINE_AXIS = 16;
const TIMELINE_TICKS_A_COLUMN = 3;  // With fewer, the jitter of the ticks looks like pauses.

class Timeline {
  constructor(profile, onRange) {
    this.profile = profile;
    this.duration = Math.max(profile.duration, 1);
    const canvas = (this.canvas = $('timeline'));
    const timeAt = (x) => Math.min(Math.max(x / canvas.clientWidth, 0), 1) * this.duration;
    const rangeTo = ({ offsetX }) =>
      Math.abs(offsetX - this.anchor) < 3 ? null : [this.anchor, offsetX].map(timeAt).sort((a, b) => a - b);
    canvas.onpointerdown = (event) => {
      this.anchor = event.offsetX;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      const dragging = canvas.hasPointerCapture(event.pointerId);
      if (dragging) this.show({ thread: this.thread, range: rangeTo(event) });
      showTooltip(event, !dragging && this.describe(timeAt(event.offsetX)));
    };
    canvas.onpointerleave = (event) => showTooltip(event, null);
    canvas.onpointerup = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) onRange(rangeTo(event));
    };
  }

  describe(time) {
    const count = this.bins[0].length;
    const loads = this.bins.map((bins) => bins[Math.min(Math.floor((time / this.duration) * count), count - 1)]);
    const sum = loads.reduce((a, b) => a + b);
    return [
      element('div', '', formatTime(time)),
      ...this.profile.states.flatMap((state, i) => (loads[i]
        ? element('div', '', swatch(this.colorOfState(i)), `${state} ${formatShare(loads[i], sum)}`) : [])),
      element('div', 'faint', 'Drag to select a range'),
    ];
  }

  colorOfState(state) {
    return this.profile.isIdle[state] ? 'idle' : STATE_COLORS[this.profile.states[state]] ?? 'other';
  }

  // For each state, the time spent in it within each of `count` columns.
  bin(count, thread) {
    const { samples, states, times } = this.profile;
    const bins = states.map(() => new Float64Array(count));
    const columnTime = this.duration / count;
    for (let i = 0; i < times.length; i++) {
      if (thread >= 0 && samples.thread[i] !== thread) continue;
      const start = times[i] / columnTime, end = Math.min(start + samples.weight[i] / columnTime, count);
      for (let column = Math.floor(start); column < end; column++) {
        bins[samples.state[i]][column] += Math.min(end, column + 1) - Math.max(start, column);
      }
    }
    return bins;
  }

  show({ thread, range }) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const count = Math.max(1, Math.round(Math.min(width / 3, this.duration / this.profile.interval / TIMELINE_TICKS_A_COLUMN)));
    if (thread !== this.thread || count !== this.bins[0].length) this.bins = this.bin(count, thread);
    this.thread = thread;

    const context = beginDrawing(this.canvas);
    this.drawStates(context, width, height, count);
    this.drawAxis(context, width);
    if (!range) return;
    const [left, right] = range.map((time) => (time / this.duration) * width);
    context.fillStyle = colorOf('page');
    context.globalAlpha = 0.7;
    context.fillRect(0, 0, left, height);
    context.fillRect(right, 0, width - right, height);
    context.strokeStyle = colorOf('text');
    context.strokeRect(left, 0.5, right - left, height - 1);
  }

  drawStates(context, width, height, count) {
    // The full height is one busy thread, or as many as there were at the busiest.
    const loads = this.bins[0].map((_, column) => this.bins.reduce((sum, bins) => sum + bins[column], 0));
    const threads = this.thread >= 0 ? 1 : this.profile.threads.length;
    const peak = Math.max(1, Math.min(threads, Math.max(...loads)));
    const edge = (column) => Math.round((column * width) / count);
    const tops = new Float64Array(count).fill(height);
    this.bins.forEach((bins, state) => {
      if (this.profile.isIdle[state]) return;
      context.fillStyle = colorOf(this.colorOfState(state));
      bins.forEach((load, column) => {
        const size = (load / Math.max(peak, loads[column])) * (height - TIMELINE_AXIS);
        if (size) context.fillRect(edge(column), (tops[column] -= size), edge(column + 1) - edge(column), size);
      });
    });
  }

  drawAxis(context, width) {
    const roughStep = (this.duration * 100) / width;
    const unit = 10 ** Math.floor(Math.log10(roughStep));
    const step = unit * [1, 2, 5, 10].find((multiple) => unit * multiple >= roughStep);
    context.fillStyle = colorOf('faint');
    context.font = '11px system-ui, sans-serif';
    for (let time = 0; time < this.duration; time += step) {
      const x = Math.round((time / this.duration) * width);
      context.fillRect(x, 3, 1, TIMELINE_AXIS - 3);
      const label = step >= 1e5 ? `${formatCount(time / 1e6)} s` : `${formatCount(time / 1e3)} ms`;
      if (x + 4 + context.measureText(label).width < width) context.fillText(label, x + 4, TIMELINE_AXIS / 2 + 1);
    }
  }
}

