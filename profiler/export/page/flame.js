// The flame graph, root at the top. Only the rows in view are drawn.

const FLAME_ROW = 19;

class FlameGraph {
  constructor(profile, onClick) {
    this.profile = profile;
    this.canvas = $('flame-canvas');
    $('flame').onscroll = () => this.draw();
    this.canvas.onmousemove = (event) => this.showTooltip(event);
    this.canvas.onmouseleave = () => { $('tooltip').hidden = true; };
    this.canvas.onclick = (event) => {
      const node = this.nodeAt(event);
      if (node) onClick(node);
    };
  }

  // `zoomed` fills the width. `matches` marks functions, or is null.
  show({ zoomed, matches, selected }) {
    Object.assign(this, { zoomed, matches, selected });
    this.draw();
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
    const colors = {};
    const paint = (name) => { context.fillStyle = colors[name] ??= colorOf(name); };
    for (const bar of this.rows.slice(Math.floor(scrollTop / FLAME_ROW), lastRow).flat()) {
      const { node, x, width } = bar;
      const y = node.depth * FLAME_ROW - scrollTop;
      const isAbove = node.depth < this.zoomed.depth;
      context.globalAlpha = isAbove ? 0.5 : 1;
      paint(this.colorOfNode(node));
      context.fillRect(x, y, width > 2 ? width - 1 : width, FLAME_ROW - 1);
      context.globalAlpha = 1;
      if (node.fn === this.selected && width > 3) {
        context.strokeStyle = colorOf('text');
        context.strokeRect(x + 0.5, y + 0.5, width - 2, FLAME_ROW - 2);
      }
      if (width < 28) continue;
      paint('text');
      context.fillText(this.fit(context, this.profile.nameOf(node.fn), width - 8), x + 4, y + FLAME_ROW / 2);
    }
  }

  colorOfNode(node) {
    if (this.matches) return this.matches[node.fn] ? 'match' : 'muted';
    if (!this.profile.isComparison) return node.categories[0]?.[0] ?? 'other';
    if (!this.profile.differs(node.baseCost, node.cost)) return 'muted';
    return node.cost.time > node.baseCost.time ? 'slower' : 'faster';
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

  showTooltip(event) {
    const node = this.nodeAt(event);
    const tooltip = $('tooltip');
    tooltip.hidden = !node;
    this.canvas.style.cursor = node ? 'pointer' : '';
    if (!node) return;
    tooltip.replaceChildren(...this.describe(node));
    tooltip.style.left = '0';
    tooltip.style.left = `${Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 4)}px`;
    tooltip.style.top = `${event.clientY + 16}px`;
  }
}

