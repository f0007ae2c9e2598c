// The sortable table of functions. Rows are added as the reader scrolls.

const TABLE_PAGE = 100;

class FunctionTable {
  constructor(profile, onClick) {
    this.profile = profile;
    this.onClick = onClick;
    this.body = $('functions').querySelector('tbody');
    this.columns = [
      ...(profile.isComparison ? this.comparisonColumns() : this.costColumns()),
      { title: 'Function', isText: true, valueOf: (fn) => profile.nameOf(fn) },
    ];
    for (const column of this.columns) {
      column.header = element('th', column.isText ? '' : 'number', column.title);
      column.header.onclick = () => {
        this.descending = column === this.sortedBy ? !this.descending : !column.isText;
        this.sortedBy = column;
        this.sort();
      };
      $('functions').querySelector('tr').append(column.header);
    }
    this.sortedBy = this.columns[0];
    this.descending = true;
    $('functions').onscroll = ({ target }) => {
      if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) this.addRows();
    };
  }

  costColumns() {
    const share = (time) => formatShare(time, this.selection.all.time);
    const self = (fn) => this.selection.byFunction.self.time[fn];
    const total = (fn) => this.selection.byFunction.total.time[fn];
    return [
      { title: 'Self', valueOf: self, format: formatTime },
      { title: 'Self %', valueOf: self, format: share },
      { title: 'Total', valueOf: total, format: formatTime },
      { title: 'Total %', valueOf: total, format: share },
    ];
  }

  comparisonColumns() {
    const realChange = (part, fn) => {
      const [before, after] = [this.base, this.selection].map((side) => side.byFunction[part].sum([fn]));
      return this.profile.differs(before, after) ? after.time - before.time : 0;
    };
    // Sorting by size keeps what got faster above the many rows of noise.
    const change = (title, part) => ({
      title,
      valueOf: (fn) => Math.abs(realChange(part, fn)),
      format: (size, fn) => (size ? formatChange(realChange(part, fn)) : 'noise'),
    });
    return [
      change('Δ self', 'self'),
      { title: 'Before', valueOf: (fn) => this.base.byFunction.self.time[fn], format: formatTime },
      { title: 'After', valueOf: (fn) => this.selection.byFunction.self.time[fn], format: formatTime },
      change('Δ total', 'total'),
    ];
  }

  show({ selection, base, matches }) {
    Object.assign(this, { selection, base });
    this.functions = [...this.profile.functions.name.keys()].filter((fn) =>
      (selection.byFunction.total.ticks[fn] || base?.byFunction.total.ticks[fn]) && (!matches || matches[fn]));
    this.sort();
  }

  select(fn) {
    this.selected = fn;
    [...this.body.rows].forEach((row, i) => row.classList.toggle('selected', this.functions[i] === fn));
  }

  sort() {
    const { valueOf, header } = this.sortedBy;
    const sign = this.descending ? -1 : 1;
    const values = new Map(this.functions.map((fn) => [fn, valueOf(fn)]));
    const { time } = this.selection.byFunction.self;
    const order = (a, b) => (a > b) - (a < b);
    this.functions.sort((a, b) => sign * order(values.get(a), values.get(b)) || time[b] - time[a]);
    for (const column of this.columns) column.header.removeAttribute('aria-sort');
    header.setAttribute('aria-sort', this.descending ? 'descending' : 'ascending');
    this.body.replaceChildren();
    this.addRows();
  }

  addRows() {
    const { profile } = this;
    const shown = this.body.rows.length;
    for (const fn of this.functions.slice(shown, shown + TABLE_PAGE)) {
      const cells = this.columns.map(({ isText, valueOf, format }) => isText
        ? element('td', '', element('span', '', valueOf(fn)), ' ', element('span', 'faint', profile.placeOf(fn, { short: true })))
        : element('td', 'number', format(valueOf(fn), fn)));
      const row = element('tr', fn === this.selected ? 'selected' : '', ...cells);
      row.title = `${profile.nameOf(fn)}\n${profile.placeOf(fn)}`;
      row.onclick = () => this.onClick(fn);
      this.body.append(row);
    }
  }
}

