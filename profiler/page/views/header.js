// The title, and a line that sums up the samples that count.
import { formatCountOf, formatTime } from '../model/format.js';
import { byId, element } from './dom.js';

/** @import { Scene } from '../model/scene.js' */

/** The file of the first script function to be sampled. @param {import('../model/profile.js').Profile} profile */
function mainScriptOf(profile) {
  const fn = profile.data.functions.name.findIndex((_, candidate) => profile.kindOf(candidate) === 'script');
  return fn < 0 ? '' : profile.scriptOf(fn).name;
}

export class Header {
  /** @param {Scene} scene */
  constructor({ profile }) {
    document.title = byId('title').textContent = profile.data.title || mainScriptOf(profile) || 'Profile';
  }

  /** @param {Scene} scene */
  show({ selection, comparison, measure, profile }) {
    const { all } = comparison?.after ?? selection;
    const before = comparison?.before.all.weight ?? 0;
    const parts = [
      formatCountOf(all.ticks, 'sample'),
      `${measure.format(all.weight)} of ${measure.name}`,
      comparison && `${measure.formatChange(all.weight - before)} from ${measure.format(before)}`,
      !profile.facts.inlinedFrames && 'inlined functions are counted in their callers',
      profile.data.dropped && `${formatCountOf(profile.data.dropped, 'tick')} dropped`,
      // Less is only what the profile's start and end took.
      profile.data.unseenCpuTime > Math.max(10_000, profile.data.duration / 20) &&
        `${formatTime(profile.data.unseenCpuTime)} of the process's CPU time not sampled`,
    ].filter(Boolean);
    byId('summary').replaceChildren(...parts.flatMap((part, i) => [i ? ' · ' : '', element('span', '', String(part))]));
  }
}
