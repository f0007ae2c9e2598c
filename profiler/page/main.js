// Puts the page together. Views ask for a change of state, and each is then shown the new scene.
import { Address } from './address.js';
import { Profile } from './model/profile.js';
import { Scene } from './model/scene.js';
import { CallsPane } from './views/calls_pane.js';
import { Controls } from './views/controls.js';
import { byId } from './views/dom.js';
import { FunctionTable } from './views/function_table.js';
import { Graph } from './views/graph.js';
import { Header } from './views/header.js';
import { Legend } from './views/legend.js';
import { Panes } from './views/panes.js';
import { onThemeChange } from './views/paint.js';
import { listenForShortcuts } from './views/shortcuts.js';
import { SourcePane } from './views/source_pane.js';
import { Timeline } from './views/timeline.js';

class Page {
  /** @param {Profile} profile */
  constructor(profile) {
    this.address = new Address(profile, (state) => this.show(state));
    this.scene = new Scene(profile, this.address.read());

    /** @type {import('./model/state.js').Update} */
    const update = (changes, step = 'new step') => {
      this.show({ ...this.scene.state, ...changes });
      this.address.write(this.scene.state, step === 'new step');
    };
    const redraw = () => this.show(this.scene.state);
    const graph = new Graph(this.scene, update);
    /** @param {number} item */
    const reveal = (item) => graph.revealItem(item);
    // Those that can change the layout come before those that draw to fit it.
    this.views = [
      new Header(this.scene),
      new Controls(profile, update, (step) => graph.revealMatch(step)),
      new Legend(),
      new Panes(update, redraw),
      new Timeline(this.scene, update),
      graph,
      new FunctionTable(this.scene, update, reveal),
      new CallsPane(reveal),
      new SourcePane(),
    ];
    listenForShortcuts(() => this.scene.state, update);
    addEventListener('resize', redraw);
    onThemeChange(redraw);
    redraw();
  }

  /** @param {import('./model/state.js').State} state */
  show(state) {
    this.scene = new Scene(this.scene.profile, state, this.scene);
    for (const view of this.views) view.show(this.scene);
  }
}

new Page(new Profile(JSON.parse(byId('data').textContent)));
