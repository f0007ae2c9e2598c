// The selected function's file, with the samples or bytes of each line and what the VM noted there.
import { formatCount, formatCountOf } from '../model/format.js';
import { Memo } from '../model/scene.js';
import { makeSourceRows } from '../model/source_rows.js';
import { byId, element, isShown } from './dom.js';
import { highlight } from './highlight.js';
import { VirtualList } from './virtual_list.js';

/**
 * @import { Site } from '../model/data.js'
 * @import { LineUnit } from '../model/measure.js'
 * @import { Scene } from '../model/scene.js'
 * @import { Selection } from '../model/selection.js'
 * @import { SourceRow } from '../model/source_rows.js'
 * @typedef {{self: Float64Array, total: Float64Array | null, peak: number, format: (amount: number) => string}} LineCounts
 */

/** @type {Record<Site['kind'], string>} */
const SITE_NOUNS = { deopt: 'deopt', megamorphic: 'megamorphic site' };
const CHARACTER_WIDTH = 7.3;
const GUTTER_WIDTH = 180;

export class SourcePane {
  #pane = byId('source');
  #list = new VirtualList(byId('source-scroll'), byId('source-lines'));
  #memo = new Memo();

  /** @param {Scene} scene */
  show(scene) {
    if (!isShown(this.#pane)) return;
    const fn = scene.selectedFunction;
    const run = scene.samplesOf(fn);
    const width = Math.max(24, Math.floor((this.#pane.clientWidth - GUTTER_WIDTH) / CHARACTER_WIDTH));
    this.#memo.get('filled', [run, fn, width], () => this.#fill(scene, run, fn, width));
  }

  /** @param {Scene} scene @param {Selection} run @param {number} fn @param {number} width In characters. */
  #fill(scene, run, fn, width) {
    const { profile, measure: { lineUnit } } = scene, { items } = run.stacks;
    byId('source-title').replaceChildren(...(fn < 0 ? ['Source'] : [items.nameOf(fn), ' ', element('span', 'faint', items.placeOf(fn))]));
    const absence = this.#whyNoSource(scene, fn);
    byId('source-empty').textContent = absence;
    byId('source-empty').hidden = !absence;
    byId('source-scroll').hidden = byId('source-note').hidden = Boolean(absence);
    if (absence) {
      this.#showSites([], fn < 0 ? [] : profile.scriptOf(fn).sites);
      this.#memo.get('scrolled', [-1], () => {});
      this.#list.show(0, () => element('div', ''));
      return;
    }

    const script = profile.scriptOf(fn);
    const start = { line: profile.data.functions.line[fn], column: profile.data.functions.column[fn] };
    const lines = this.#memo.get('lines', [script], () => script.source?.split(/\r\n|[\n\r\u2028\u2029]/) ?? []);
    const { rows, startRow } = makeSourceRows(lines, script.sites, width, start);
    const whyNoCounts = this.#whyNoCounts(scene);
    const counts = whyNoCounts ? null : this.#countLines(run, lineUnit, lines.length, (other) => profile.scriptOf(other) === script);
    byId('source-note').textContent = script.warning || whyNoCounts || this.#captionOf(scene, fn);
    byId('source-note').className = script.warning ? 'warning' : '';
    this.#showSites(rows, script.sites);
    this.#list.show(rows.length, (index) => this.#makeRow(rows[index], index === startRow, counts));

    this.#memo.get('scrolled', [fn], () => {
      const own = counts && this.#countLines(run, lineUnit, lines.length, (other) => other === fn);
      const hottest = own?.self.indexOf(own.peak) ?? -1;
      const hotRow = hottest < 0 || hottest === start.line ? startRow : rows.findIndex(({ line }) => line === hottest);
      // The function is shown from its start if that leaves its hottest line in view.
      const { rowsInView } = this.#list;
      this.#list.scrollTo(hotRow >= startRow && hotRow - startRow < rowsInView - 2 ? startRow - 1 : hotRow - (rowsInView >> 1));
    });
  }

  /** @param {Scene} scene @param {number} fn */
  #whyNoSource(scene, fn) {
    if (fn < 0) return 'Select a function to see its source.';
    const { profile } = scene;
    const { source, url, warning } = profile.scriptOf(fn);
    if (source !== undefined) return '';
    if (scene.isOnlyInEarlierRun(fn)) return 'Not in the later run, and its old source is not at hand.';
    if (warning) return warning;
    return url && profile.kindOf(fn) === 'script' ? `The source of ${url} was not at hand.` : 'This is not script code, so it has no source.';
  }

  /** @param {Scene} scene */
  #whyNoCounts({ profile, measure, knowsDetails }) {
    if (!profile.hasLines) return `This profile has no ${measure.lineUnit.name} by line.`;
    return knowsDetails ? '' : 'This profile has samples by line only for the whole run.';
  }

  /** @param {Scene} scene @param {number} fn */
  #captionOf(scene, fn) {
    const { profile, comparison } = scene;
    if (scene.isOnlyInEarlierRun(fn)) return 'Not in the later run. This is its source in the earlier one.';
    const counts = `${profile.facts.callerLines ? 'Self and total' : 'Self'} ${scene.measure.lineUnit.name} by line`;
    return `${counts}${comparison ? ', in the later run' : ''}${profile.facts.callerLines ? '' : '. This profile lacks the lines of calls.'}`;
  }

  /** @param {Selection} run @param {LineUnit} unit @param {number} lineCount @param {(fn: number) => boolean} counts @returns {LineCounts} */
  #countLines(run, { field, format }, lineCount, counts) {
    const { profile } = run.stacks;
    const { frames, stacks } = profile.data;
    const keys = Int32Array.from(frames.line, (line, frame) => (line > 0 && line <= lineCount && counts(frames.function[frame]) ? line : -1));
    const { self, total } = run.sumBy(lineCount + 1, (stack) => keys[stacks.frame[stack]]);
    return { self: self[field], total: profile.facts.callerLines ? total[field] : null, peak: self[field].reduce((a, b) => Math.max(a, b), 1), format };
  }

  /** A button for each kind of note, which steps through them. @param {SourceRow[]} rows @param {Site[]} sites */
  #showSites(rows, sites) {
    byId('source-sites').replaceChildren(...Object.entries(SITE_NOUNS).flatMap(([kind, noun]) => {
      const own = sites.filter((site) => site.kind === kind);
      if (!own.length) return [];
      const count = kind === 'deopt' ? own.reduce((sum, site) => sum + site.count, 0) : own.length;
      const button = element('button', `badge ${kind}`, formatCountOf(count, noun));
      const places = rows.flatMap(({ site }, index) => (site?.kind === kind ? index : []));
      let visits = 0;
      button.title = places.length ? 'Go to the next in this file' : own.map(({ line, detail }) => `Line ${line}: ${detail}`).join('\n');
      button.onclick = () => places.length && this.#list.scrollTo(places[visits++ % places.length] - (this.#list.rowsInView >> 1));
      return button;
    }));
  }

  /** @param {SourceRow} row @param {boolean} isStart @param {LineCounts | null} counts */
  #makeRow({ line, text, isFirst, site }, isStart, counts) {
    const isLabelled = isFirst || isStart;
    /** @param {Float64Array | null | undefined} amounts */
    const countIn = (amounts) => (counts && amounts ? [element('span', 'count', isLabelled && amounts[line] ? counts.format(amounts[line]) : '')] : []);
    const cells = [...countIn(counts?.self), ...countIn(counts?.total)];
    if (counts && !site) cells[0].style.setProperty('--heat-share', `${100 * Math.sqrt(counts.self[line] / counts.peak)}%`);
    const label = site && (site.kind === 'deopt' ? `deopt ×${formatCount(site.count)}` : site.kind);
    const content = site
      ? element('span', 'site', element('b', `badge ${site.kind}`, label ?? ''), ` ${site.detail} (${site.type})`)
      : element('code', '', ...highlight(text));
    return element('div', isStart ? 'line selected' : 'line', ...cells, element('span', 'line-number', isLabelled ? String(line) : ''), content);
  }
}
