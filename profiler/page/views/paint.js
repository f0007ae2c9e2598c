// Drawing on a canvas, in the colours of page.css.

/** @type {Map<string, string>} */
const themeColors = new Map();
const graphemes = new Intl.Segmenter();

/** A label with less room than this many characters says nothing, and is left out. */
const FEWEST_CHARACTERS = 3;
const NARROWEST_CHARACTER = 3;

/** @param {() => void} redraw */
export function onThemeChange(redraw) {
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
    themeColors.clear();
    redraw();
  });
}

/** @param {string} name */
export function colorOf(name) {
  const color = themeColors.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  themeColors.set(name, color);
  return color;
}

/** Clears a canvas and returns a context that draws in CSS pixels. @param {HTMLCanvasElement} canvas */
export function beginDrawing(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '12px system-ui, sans-serif';
  context.textBaseline = 'middle';
  return context;
}

/**
 * As much of `text` as fits, cut between whole characters.
 * @param {CanvasRenderingContext2D} context @param {string} text @param {number} width
 */
export function fitText(context, text, width) {
  const most = Math.ceil(width / NARROWEST_CHARACTER);
  if (text.length <= most && context.measureText(text).width <= width) return text;
  const characters = [];
  for (const { segment } of graphemes.segment(text)) {
    if (characters.push(segment) === most) break;
  }
  for (let length = characters.length; length >= FEWEST_CHARACTERS;) {
    const cut = `${characters.slice(0, length).join('')}…`;
    const needed = context.measureText(cut).width;
    if (needed <= width) return cut;
    length = Math.min(length - 1, Math.ceil((length * width) / needed));
  }
  return '';
}
