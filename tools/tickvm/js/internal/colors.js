// How many colors a terminal has, by the conventions of environment variables.
"use strict";

// In bits.
function getColorDepth(env = require("process").env) {
  if (env.FORCE_COLOR !== undefined) return { "": 4, 1: 4, true: 4, 2: 8, 3: 24 }[env.FORCE_COLOR] ?? 1;
  if (env.NODE_DISABLE_COLORS || env.NO_COLOR || env.TERM === "dumb") return 1;
  if (env.TMUX || /^(truecolor|24bit)$/.test(env.COLORTERM) || /truecolor|^xterm-kitty/.test(env.TERM)) return 24;
  if (/^xterm-256/.test(env.TERM)) return 8;
  return env.COLORTERM || /ansi|color|linux|direct|^(screen|xterm|vt100|vt220|rxvt|konsole|putty)/.test(env.TERM ?? "") ? 4 : 1;
}

function hasColors(stream) {
  if (require("process").env.FORCE_COLOR !== undefined) return getColorDepth() > 2;
  return Boolean(stream?.isTTY) && (stream.getColorDepth?.() ?? 4) > 2;
}

module.exports = { getColorDepth, hasColors };
