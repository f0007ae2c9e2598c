// All that the reader has chosen, and its form in the address: "#view=chart&search=parse".

/**
 * @typedef {[from: number, to: number]} Span
 * @typedef {'function' | 'file' | 'package'} Grouping
 *
 * @typedef {object} State
 * @property {'graph' | 'chart'} view
 * @property {string} measure The id of what samples weigh; empty for the profile's default.
 * @property {boolean} inverted
 * @property {Grouping} group
 * @property {'after' | 'before'} run Which run of a comparison gives the graph its shape.
 * @property {number} thread Or -1 for all.
 * @property {string[]} labels Each is KEY=VALUE, and a sample must have them all.
 * @property {boolean} idle Whether idle samples count.
 * @property {Span | null} range The samples that count.
 * @property {[number, number] | null} zoom The id of the node that fills the flame graph.
 * @property {Span | null} window The part of the range that fills the flame chart.
 * @property {string} search
 * @property {number} selected An item, or -1 for the heaviest.
 * @property {string} sort A column's id, after "-" for descending; empty for the table's own order.
 * @property {'functions' | 'calls' | 'source'} pane
 *
 * @typedef {(changes: Partial<State>, step?: 'new step' | 'same step') => void} Update
 *   Changes the state. The browser's Back button undoes one step.
 */

/** @type {Readonly<State>} */
const DEFAULT_STATE = {
  view: 'graph', measure: '', inverted: false, group: 'function', run: 'after', thread: -1, labels: [], idle: false,
  range: null, zoom: null, window: null, search: '', selected: -1, sort: '', pane: 'functions',
};

/** @param {State} state */
export function encodeState({ labels, ...state }) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(state)) {
    if (value === DEFAULT_STATE[/** @type {keyof State} */ (name)]) continue;
    parameters.set(name, Array.isArray(value) ? value.join('_') : String(value));
  }
  for (const label of labels) parameters.append('label', label);
  return parameters.toString();
}

/**
 * What does not fit the profile takes its default: an address can outlive the page it was made for.
 * @param {string} text @param {import('./profile.js').Profile} profile @returns {State}
 */
export function decodeState(text, profile) {
  const parameters = new URLSearchParams(text);
  /** @template {string} T @param {string} name @param {T[]} choices The default first. */
  const choice = (name, choices) => choices.find((value) => value === parameters.get(name)) ?? choices[0];
  /** @param {string} name */
  const numbers = (name) => (/^\d+(_\d+)?$/.exec(parameters.get(name) ?? '')?.[0].split('_') ?? []).map(Number);
  /** @param {string} name @returns {Span | null} */
  const span = (name) => {
    const [from, to] = numbers(name);
    return profile.hasTimeline && from < Math.min(to, profile.duration) ? [from, Math.min(to, profile.duration)] : null;
  };
  const [thread] = numbers('thread'), [stack, depth] = numbers('zoom');
  return {
    view: choice('view', profile.hasTimeline ? ['graph', 'chart'] : ['graph']),
    measure: choice('measure', profile.measures.map(({ id }) => id)),
    inverted: parameters.get('inverted') === 'true',
    group: choice('group', ['function', 'file', 'package']),
    run: choice('run', ['after', 'before']),
    thread: thread < profile.data.threads.length && !profile.isComparison ? thread : -1,
    labels: parameters.getAll('label'),
    idle: parameters.get('idle') === 'true',
    range: span('range'),
    zoom: depth > 0 && stack < profile.data.stacks.frame.length ? [stack, depth] : null,
    window: span('window'),
    search: parameters.get('search') ?? '',
    selected: numbers('selected')[0] ?? -1,
    sort: parameters.get('sort') ?? '',
    pane: choice('pane', ['functions', 'calls', 'source']),
  };
}

/** The span of about this start and length that lies within `bounds`, in whole microseconds.
 * @param {number} from @param {number} length @param {Span} bounds @returns {Span} */
export function spanWithin(from, length, [first, last]) {
  const size = Math.min(Math.max(Math.round(length), 1), last - first);
  const start = Math.min(Math.max(Math.round(from), first), last - size);
  return [start, start + size];
}
