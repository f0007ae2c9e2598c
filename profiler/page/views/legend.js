// What the graph's colours mean, and how much the search matches.
import { formatShare } from '../model/format.js';
import { CATEGORY_LABELS } from '../model/profile.js';
import { Memo } from '../model/scene.js';
import { GROUP_COLORS, groupColor } from './bars.js';
import { byId, element, swatch } from './dom.js';

/** @import { Scene } from '../model/scene.js' */

export class Legend {
  #memo = new Memo();

  /** @param {Scene} scene */
  show(scene) {
    const { selection, matches, showsTiers, measure, stacks, state } = scene;
    this.#memo.get('colors', [selection, showsTiers, state.view], () =>
      byId('legend').replaceChildren(...this.#entries(scene).map(([color, label]) => element('span', '', swatch(color), label))));
    byId('legend').hidden = Boolean(matches);
    byId('matches').textContent = this.#memo.get('matches', [selection, matches], () => {
      if (!matches) return '';
      const [weight] = selection.sumBy(1, (stack) => (matches[stacks.item[stack]] ? 0 : -1)).total.weight;
      return weight ? `Matches: ${measure.format(weight)}, ${formatShare(weight, selection.all.weight)}` : 'No matches';
    });
  }

  /** Pairs of colour and meaning. @param {Scene} scene @returns {[string, string][]} */
  #entries(scene) {
    const { profile, items, selection, comparison, measure, showsTiers, state } = scene;
    if (comparison) return [['more', measure.words.more], ['less', measure.words.less], ['muted', 'within sampling noise']];
    if (items.groups) return [...scene.ranks.keys()].slice(0, GROUP_COLORS).map((item) => [groupColor(scene, item), items.nameOf(item)]);
    const { weight } = selection.byItem.total;
    const used = new Set();
    profile.data.frames.function.forEach((fn, frame) => weight[fn] && used.add(profile.categoryOf(frame, showsTiers)));
    const entries = [...CATEGORY_LABELS].filter(([category]) => used.has(category));
    return state.view === 'chart' && profile.data.markers.name.length ? [...entries, ['marker', 'Marker']] : entries;
  }
}
