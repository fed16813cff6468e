// P, Q and their mixed distribution R, in linked panels. Dragging P or Q in one redraws them all
// at once, and Python is told where the drag ends.

import { component, View } from "./component.js";
import { html, themeOf } from "./dom.js";
import { Panel } from "./geometry-panel.js";
import { eGeodesic, kl, Manifold, mGeodesic } from "./manifold.js";

const SAMPLES = 32; // along a geodesic
const RAYS = 120; // round a contour
const NARROW = 440; // pixels; below this the panels stand one above another

const written = (value) => (value < 1e-12 ? "0" : String(Number(value.toPrecision(4))));

function sampled(geodesic, from, to, beyond = 0) {
  return Array.from({ length: SAMPLES + 1 }, (_, k) =>
    geodesic(from, to, -beyond + ((1 + 2 * beyond) * k) / SAMPLES),
  );
}

class Geometry extends View {
  ends = {}; // P and Q as they are on the screen
  unsent = new Set(); // the names of those that have moved since Python was last told

  constructor(root, channel) {
    super(root, channel);
    this.panels = Array.from({ length: 4 }, () => new Panel(this));
    this.grid = html(
      "div",
      { class: "panels" },
      this.panels.map((panel) => panel.element),
    );
    this.equation = html("div", { class: "equation", role: "status" });
    this.legend = html("div", { class: "legend" });
    root.append(this.equation, this.grid, this.legend);
  }

  // A reply to an earlier gesture must not pull a point from under the hand.
  update(data) {
    const samePoset = String(data.labels) === String(this.data?.labels);
    if (!samePoset) this.unsent.clear();
    const awaited = new Set([...this.unsent, ...this.channel.pending.map(({ name }) => name)]);
    const fresh = ["P", "Q"].filter((name) => !samePoset || !awaited.has(name));
    // Nor must the axes jump after a drag, unless it has taken a point to the end of one.
    const echo =
      samePoset &&
      String(data.chosen) === String(this.data.chosen) &&
      fresh.every((name) => kl(data.ends[name], this.ends[name]) < 1e-12);
    if (echo && (awaited.size || this.panels.every((panel) => panel.hasRoom(this.ends))))
      data.panels = [data.panels[0], ...this.data.panels.slice(1)];
    for (const name of fresh) this.ends[name] = data.ends[name];
    this.manifold = new Manifold(data);
    this.legend.replaceChildren(
      ...data.legend.map(([colour, line, words]) =>
        html("span", {}, html("i", { style: `border-top:${line} ${colour}` }), words),
      ),
    );
    super.update(data);
  }

  draw() {
    if (!this.data || !this.root.clientWidth) return;
    const theme = themeOf(this.root);
    this.grid.classList.toggle("narrow", this.root.clientWidth < NARROW);
    for (const [i, panel] of this.panels.entries())
      panel.layOut(this.data.panels[i], this.data, theme, this.data.height * theme.zoom);
    this.drawMoving();
  }

  drawMoving() {
    const { P, Q } = this.ends;
    const R = this.manifold.mixed(P, Q);
    const { m, e, contour } = this.data.palette;
    const [whole, first, second] = [kl(P, Q), kl(P, R), kl(R, Q)];
    const levels = [first / 4, first, whole].filter((level) => level > 1e-9);
    const thin = { "stroke-width": 1.4, "stroke-dasharray": "5 4" };
    const curves = [
      ...this.manifold.contours(P, Q, R, levels, RAYS).map((points) => ({
        name: "contour",
        points,
        style: { stroke: contour, "stroke-width": 1.2, "stroke-opacity": 0.75 },
      })),
      { name: "m P Q", points: sampled(mGeodesic, P, Q), style: { stroke: m, ...thin } },
      { name: "e P Q", points: sampled(eGeodesic, P, Q), style: { stroke: e, ...thin } },
      { name: "e line", points: sampled(eGeodesic, R, Q, 1), style: { stroke: e, opacity: 0.5 } },
      { name: "m P R", points: sampled(mGeodesic, P, R), style: { stroke: m, "stroke-width": 4 } },
      { name: "e R Q", points: sampled(eGeodesic, R, Q), style: { stroke: e, "stroke-width": 4 } },
    ];
    for (const panel of this.panels) panel.draw(curves, { P, Q, R });
    const sum = `${written(whole)} = ${written(first)} + ${written(second)}`;
    this.equation.ariaBusy = this.unsent.size > 0; // a screen reader waits for the end of a drag
    this.equation.replaceChildren("KL[P,Q] = KL[P,R] + KL[R,Q]: ", html("b", {}, sum), " nats");
  }

  moved(name, p) {
    this.ends[name] = p;
    this.unsent.add(name);
    this.drawMoving();
  }

  dropped(name) {
    if (!this.unsent.delete(name)) return;
    this.channel.send("reweigh", { name, labels: this.data.labels, values: this.ends[name] });
    this.equation.ariaBusy = false;
  }
}

export default component(Geometry);
