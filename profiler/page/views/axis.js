// The marks of a time axis.
import { formatMoment } from '../model/format.js';
import { colorOf } from './paint.js';

export const AXIS_HEIGHT = 18;
const AXIS_SPACING = 90;

/** @param {CanvasRenderingContext2D} context @param {import('../model/state.js').Span} span @param {number} width */
export function drawAxis(context, [from, to], width) {
  const roughStep = Math.max(((to - from) * AXIS_SPACING) / width, 1);
  const unit = 10 ** Math.floor(Math.log10(roughStep));
  const step = unit * ([1, 2, 5].find((multiple) => unit * multiple >= roughStep) ?? 10);
  context.save();
  context.font = '11px system-ui, sans-serif';
  for (let time = Math.ceil(from / step) * step; time < to; time += step) {
    const x = Math.round(((time - from) / (to - from)) * width);
    const label = formatMoment(time, step);
    context.fillStyle = colorOf('rule');
    context.fillRect(x, 3, 1, AXIS_HEIGHT - 3);
    context.fillStyle = colorOf('faint');
    if (x + 4 + context.measureText(label).width < width) context.fillText(label, x + 4, AXIS_HEIGHT / 2 + 1);
  }
  context.restore();
}
