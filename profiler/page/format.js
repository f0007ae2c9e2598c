// Numbers, colours and elements. Text from a profile only ever goes in as text.

const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const countFormat = new Intl.NumberFormat('en');
const formatCount = (count) => countFormat.format(count);
const formatShare = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
const formatChange = (us) => (us < 0 ? '−' : '+') + formatTime(Math.abs(us));
const fileNameOf = (url) => url.slice(url.lastIndexOf('/') + 1);

function formatTime(us) {
  if (us >= 1e6) return `${(us / 1e6).toFixed(us >= 1e8 ? 0 : 2)} s`;
  return `${(us / 1e3).toFixed(us >= 1e5 || us === 0 ? 0 : us >= 1e3 ? 1 : 2)} ms`;
}

// A category is a tier of script code or a kind of other code. Each has a colour in page.css.
const CATEGORY_LABELS = {
  interpreted: 'Interpreted', baseline: 'Baseline JIT', optimized: 'Optimized', script: 'Script',
  builtin: 'Built-in', regexp: 'RegExp', native: 'Native', gc: 'GC', compiler: 'Compiler',
  idle: 'Idle', other: 'Other',
};
const CATEGORIES = Object.keys(CATEGORY_LABELS);

const rootStyle = getComputedStyle(document.documentElement);
const colorOf = (name) => rootStyle.getPropertyValue(`--${name}`);

function swatch(color) {
  const node = element('i', 'swatch');
  node.style.background = `var(--${color})`;
  return node;
}

// Shows `lines` beside the pointer, or hides the tooltip if there are none.
function showTooltip({ clientX, clientY }, lines) {
  const tooltip = $('tooltip');
  tooltip.hidden = !lines;
  if (!lines) return;
  tooltip.replaceChildren(...lines);
  tooltip.style.left = '0';
  tooltip.style.left = `${Math.min(clientX + 14, innerWidth - tooltip.offsetWidth - 4)}px`;
  tooltip.style.top = `${Math.min(clientY + 16, innerHeight - tooltip.offsetHeight - 4)}px`;
}

// Clears a canvas and returns a context that draws in CSS pixels at the screen's resolution.
function beginDrawing(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '12px system-ui, sans-serif';
  context.textBaseline = 'middle';
  return context;
}

