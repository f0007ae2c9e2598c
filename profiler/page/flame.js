// The flame graph, root at the top. Only the rows in view are drawn.

const FLAME_ROW = 18;

class FlameGraph {
  constructor(profile, onClick) {
    this.profile = profile;
    this.canvas = $('flame-canvas');
    $('flame').onscroll = () => this.draw();
    this.canvas.onmousemove = this.canvas.onmouseleave = (event) => {
      const node = event.type === 'mousemove' && this.nodeAt(event);
      this.canvas.style.cursor = node ? 'pointer' : '';
      showTooltip(event, node && this.describe(node));
    };
    this.canvas.onclick = (event) => {
      const node = this.nodeAt(event);
      showTooltip(event, null);
      if (node) onClick(node);
    };
  }

  // `zoomed` fills the width. `matches` marks functions, or is null.
  show({ zoomed, matches, selected }) {
    Object.assign(this, { zoomed, matches, selected });
    this.draw();
  }

  // Scrolls, if need be, so that what lies below the zoomed bar has half the view.
  revealCallees() {
    const pane = $('flame');
    pane.scrollTop = Math.max(pane.scrollTop, this.zoomed.depth * FLAME_ROW - pane.clientHeight / 2);
  }

  // Scrolls to the widest match or, with none, back to the zoomed bar, unless it is in view.
  revealMatch() {
    const widest = this.rows.flat().filter(({ node }) => this.matches?.[node.fn])
      .reduce((a, b) => (b.width > a.width ? b : a), { node: this.zoomed, width: 0 });
    const pane = $('flame');
    const y = widest.node.depth * FLAME_ROW;
    if (y < pane.scrollTop || y + FLAME_ROW > pane.scrollTop + pane.clientHeight) pane.scrollTop = y - pane.clientHeight / 2;
  }

  // Lays out the rows down to `lastRow`. Returns whether there are more.
  layOut(width, lastRow) {
    this.rows = [];
    for (let node = this.zoomed; node; node = node.parent) this.rows[node.depth] = [{ node, x: 0, width }];
    const scale = width / this.zoomed.cost.time;
    while (this.rows.length <= lastRow) {
      const row = [];
      for (let { node: parent, x } of this.rows.at(-1)) {
        for (const node of parent.children) {
          const width = node.cost.time * scale;
          if (width < 0.5) break;
          row.push({ node, x, width });
          x += width;
        }
      }
      if (!row.length) return false;
      this.rows.push(row);
    }
    return true;
  }

  draw() {
    const { clientWidth, clientHeight, scrollTop } = $('flame');
    const lastRow = Math.ceil((scrollTop + clientHeight) / FLAME_ROW);
    // Laying out the whole depth gives a true scroll bar, but an inverted tree pays for each row.
    const hasMore = this.layOut(clientWidth, this.zoomed.tree.inverted ? lastRow : Infinity);
    $('flame-extent').style.height = `${this.rows.length * FLAME_ROW + (hasMore ? clientHeight : 0)}px`;
    this.canvas.style.height = `${clientHeight}px`;

    const context = beginDrawing(this.canvas);
    for (const { node, x, width } of this.rows.slice(Math.floor(scrollTop / FLAME_ROW), lastRow).flat()) {
      const y = node.depth * FLAME_ROW - scrollTop;
      context.globalAlpha = node.depth < this.zoomed.depth ? 0.6 : 1;
      context.fillStyle = this.colorOfNode(node);
      context.fillRect(x, y, width > 2 ? width - 1 : width, FLAME_ROW - 1);
      context.globalAlpha = 1;
      context.fillStyle = context.strokeStyle = colorOf('bar-text');
      if (node.fn === this.selected && width > 4) context.strokeRect(x + 1.5, y + 1.5, width - 4, FLAME_ROW - 4);
      if (width >= 28) this.drawLabel(context, node, x + 4, y + FLAME_ROW / 2, width - 8);
    }
  }

  // The name and, where there is room, the place or the change.
  drawLabel(context, node, x, y, width) {
    const { profile } = this;
    const name = this.fit(context, profile.nameOf(node.fn), width);
    context.fillText(name, x, y);
    const note = profile.isComparison && profile.differs(node.baseCost, node.cost)
      ? formatChange(node.cost.time - node.baseCost.time)
      : profile.placeOf(node.fn, { short: true });
    const start = context.measureText(name).width + 8;
    if (start + context.measureText(note).width > width) return;
    context.globalAlpha = 0.7;
    context.fillText(note, x + start, y);
  }

  colorOfNode(node) {
    if (this.matches) return colorOf(this.matches[node.fn] ? 'match' : 'muted');
    if (!this.profile.isComparison) return colorOf(node.categories[0]?.[0] ?? 'other');
    if (!this.profile.differs(node.baseCost, node.cost)) return colorOf('muted');
    const [before, after] = [node.baseCost.time, node.cost.time];
    const strength = 35 + (65 * Math.abs(after - before)) / Math.max(before, after);
    return `color-mix(in srgb, ${colorOf(after > before ? 'slower' : 'faster')} ${strength}%, ${colorOf('muted')})`;
  }

  fit(context, name, width) {
    let text = name.slice(0, 400);
    for (let length = text.length, needed; length && (needed = context.measureText(text).width) > width; ) {
      length = Math.min(length - 1, Math.floor((length * width) / needed));
      text = `${name.slice(0, length)}…`;
    }
    return text;
  }

  nodeAt({ offsetX, offsetY }) {
    const row = this.rows[Math.floor((offsetY + $('flame').scrollTop) / FLAME_ROW)];
    return row?.find(({ x, width }) => offsetX >= x && offsetX < x + width)?.node;
  }

  describe(node) {
    const { cost, tree } = node;
    const lines = [
      element('div', '', this.profile.nameOf(node.fn)),
      element('div', 'faint', this.profile.placeOf(node.fn)),
      element('div', '', `${formatTime(cost.time)}, ${formatShare(cost.time, tree.root.cost.time)}, ` +
        `${formatCount(cost.ticks)} samples`),
    ];
    if (this.profile.isComparison) {
      const noise = this.profile.differs(node.baseCost, cost) ? '' : ', within noise';
      const change = formatChange(cost.time - node.baseCost.time);
      lines.push(element('div', '', `${change} from ${formatTime(node.baseCost.time)}${noise}`));
    } else if (node.parent) {
      if (!tree.inverted) lines.push(element('div', '', `Self ${formatTime(tree.selection.self.sum(node.stacks).time)}`));
      for (const [category, time] of node.categories) {
        lines.push(element('div', '', swatch(category), `${CATEGORY_LABELS[category]} ${formatShare(time, cost.time)}`));
      }
    }
    return lines;
  }
}

