// What the flame graph and the flame chart have in common: rows of bars, and how those look.
import { colorOf, fitText } from './paint.js';

/**
 * @import { Scene } from '../model/scene.js'
 * @import { State } from '../model/state.js'
 *
 * @typedef {object} Bar
 * @property {number} row
 * @property {number} x
 * @property {number} width
 * @property {number} item Or -1.
 * @property {string} label
 * @property {() => string} note Follows the label where there is room.
 * @property {() => string} color
 * @property {boolean} [isDimmed]
 * @property {() => import('./tooltip.js').TooltipLines} describe
 * @property {() => Target} target This bar, zoomed in on.
 *
 * @typedef {object} Target A bar that may be out of view.
 * @property {Partial<State>} changes These bring it into view.
 * @property {number} item
 * @property {(layout: Layout) => Bar | undefined} barIn Finds it once they are made.
 *
 * @typedef {object} Layout The bars of one scene at one width.
 * @property {(lastInView: number) => number} rowCount
 * @property {(row: number) => Bar[]} barsIn From left to right.
 * @property {number} homeRow Where the keyboard starts.
 * @property {(wanted: Uint8Array) => Iterable<() => Target>} find The bars of wanted items.
 */

/** A bar that is looked for is brought into view at least this wide. */
export const READABLE_WIDTH = 110;

export const GROUP_COLORS = 8;
const NARROWEST_LABEL = 30;

/** The colour of page.css for a file or a package. The heaviest all differ. @param {Scene} scene @param {number} item */
export const groupColor = ({ ranks }, item) => `group-${(ranks.get(item) ?? 0) % GROUP_COLORS}`;

/** @param {Scene} scene @param {number} item @param {() => string} category */
export function barColor(scene, item, category) {
  const { matches, items } = scene;
  if (matches) return colorOf(matches[item] ? 'match' : 'muted');
  return colorOf(item < 0 ? 'muted' : items.groups ? groupColor(scene, item) : category());
}

/** @param {Bar[]} bars @param {number} x @param {number} slack How far from `x` the bar may be. */
export function barNearest(bars, x, slack) {
  let nearest;
  for (const bar of bars) {
    const distance = Math.max(bar.x - x, x - bar.x - bar.width, 0);
    if (distance <= slack) [nearest, slack] = [bar, distance];
  }
  return nearest;
}

/** @param {CanvasRenderingContext2D} context @param {Bar} bar @param {number} y @param {number} height */
export function drawBar(context, bar, y, height) {
  const { x, width } = bar;
  context.globalAlpha = bar.isDimmed ? 0.55 : 1;
  context.fillStyle = bar.color();
  if (width > 6) {
    context.beginPath();
    context.roundRect(x, y, width - 1, height - 1, 2);
    context.fill();
  } else {
    context.fillRect(x, y, width > 3 ? width - 1 : width, height - 1);
  }
  context.globalAlpha = 1;
  if (width < NARROWEST_LABEL) return;

  const room = width - 9;
  const label = fitText(context, bar.label, room);
  context.fillStyle = colorOf('bar-text');
  context.fillText(label, x + 5, y + height / 2);
  const note = label === bar.label ? bar.note() : '';
  const start = context.measureText(label).width + 8;
  if (!note || start + context.measureText(note).width > room) return;
  context.globalAlpha = 0.7;
  context.fillText(note, x + 5 + start, y + height / 2);
  context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context @param {Bar} bar @param {number} y @param {number} height
 * @param {string} color @param {number} thickness
 */
export function outlineBar(context, { x, width }, y, height, color, thickness) {
  context.strokeStyle = colorOf(color);
  context.lineWidth = thickness;
  context.strokeRect(x + thickness / 2, y + thickness / 2, Math.max(width - 1 - thickness, 1), height - 1 - thickness);
}
