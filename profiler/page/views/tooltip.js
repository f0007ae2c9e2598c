// The one tooltip.
import { byId, element } from './dom.js';

/** @typedef {(Node | string)[][]} TooltipLines The first is the heading. */

const TOOLTIP_MARGIN = 6;

/**
 * Shows `lines` under a part of the window or, without room, over it.
 * @param {TooltipLines} lines @param {{x: number, top: number, bottom: number}} anchor
 */
export function showTooltip(lines, { x, top, bottom }) {
  const tooltip = byId('tooltip');
  tooltip.replaceChildren(...lines.map((line) => element('div', '', ...line)));
  tooltip.hidden = false;
  tooltip.style.left = '0';
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const fitsBelow = bottom + height + 2 * TOOLTIP_MARGIN <= innerHeight;
  tooltip.style.left = `${Math.max(TOOLTIP_MARGIN, Math.min(x, innerWidth - width - TOOLTIP_MARGIN))}px`;
  tooltip.style.top = `${fitsBelow ? bottom + TOOLTIP_MARGIN : Math.max(0, top - height - TOOLTIP_MARGIN)}px`;
}

export function hideTooltip() {
  byId('tooltip').hidden = true;
}
