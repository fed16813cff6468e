// Replays a run that Python has already computed, so the server is idle while it plays.

import { component, View } from "./component.js";
import { button, html, svg, themeOf } from "./dom.js";
import { clamp } from "./numbers.js";
import { CanvasPen, SvgPen } from "./pen.js";
import { saveButtons } from "./save.js";
import { PANEL_HEIGHT } from "./stage.js";
import { algorithmStage } from "./stage-algorithm.js";
import { arraysStage } from "./stage-arrays.js";
import { breakingStage } from "./stage-breaking.js";
import { mixtureStage } from "./stage-mixture.js";
import { restaurantStage } from "./stage-restaurant.js";
import { sumStage } from "./stage-sum.js";
import { tilingStage } from "./stage-tiling.js";

const STAGES = {
  algorithm: algorithmStage,
  arrays: arraysStage,
  breaking: breakingStage,
  mixture: mixtureStage,
  restaurant: restaurantStage,
  sum: sumStage,
  tiling: tilingStage,
};
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 64];
const GLIDE = 700; // ms
const ADDRESS_DELAY = 150; // ms; browsers limit how often the address may change
const USES_ARROWS =
  "input, select, textarea, [role=slider], [role=radio], [role=listbox], [role=menu], [role=application]";
const USES_SPACE =
  "textarea, input:not([type=range], [type=number], [type=radio], [type=checkbox], [aria-expanded=false]), [role=listbox], [role=menu], [role=application]";
const PRESSED_BY_SPACE = "button, a, summary, select, input:not([type=range], [type=number])";

// The time in a new run that is as far into the same phase, or at its end if `time` is.
function samePlace(time, oldEnds, newEnds) {
  const phase = oldEnds.findIndex((end) => time <= end);
  if (time === oldEnds[phase]) return newEnds[phase];
  return Math.min(time - (oldEnds[phase - 1] ?? 0) + (newEnds[phase - 1] ?? 0), newEnds[phase]);
}

class Player extends View {
  time = 0; // in steps; the fraction is how far the next step has got
  playing = false;
  lag = 0; // how much of a step the picture is behind, while it glides
  tabbing = false; // whether the focus was last moved by keyboard

  constructor(root, channel) {
    super(root, channel);
    this.canvas = html("canvas", { role: "img", tabindex: 0, onclick: () => this.toggle() });
    this.caption = html("p", { class: "caption", "aria-atomic": "true" });
    this.counter = html("span", { class: "counter" });
    this.play = button("▶ Play", "Play or pause", () => this.toggle());
    this.play.classList.add("play");
    this.scrubber = html("input", {
      type: "range",
      min: 0,
      class: "gap",
      "aria-label": "Step",
      oninput: () => this.seek(Number(this.scrubber.value)),
    });
    this.speed = html(
      "select",
      { "aria-label": "Speed" },
      SPEEDS.map((speed) => html("option", { value: speed, selected: speed === 1 }, `${speed}×`)),
    );
    const stepping = [
      button("↺", "Back to the start", () => this.seek(0)),
      button("‹", "Step back", () => this.stepBack()),
      this.play,
      button("›", "Step forward", () => this.stepForward()),
    ];
    const bar = html(
      "div",
      { class: "bar" },
      stepping,
      this.scrubber,
      this.counter,
      this.speed,
      saveButtons(() => this.asSvg(), "frame"),
    );
    root.append(html("div", { class: "frame" }, this.canvas, this.caption, bar));
    this.path = location.pathname;
    this.listeners = new AbortController();
    const { signal } = this.listeners;
    document.addEventListener("keydown", (event) => this.key(event), { capture: true, signal });
    document.addEventListener("pointerdown", () => (this.tabbing = false), {
      capture: true,
      signal,
    });
    window.addEventListener("posetile:address", () => this.writeAddress(), { signal });
  }

  stop() {
    this.playing = false;
    this.endGlide();
    this.listeners.abort();
    clearTimeout(this.addressTimer);
    this.data.link = null;
    this.writeAddress();
  }

  // The keys work from anywhere on the page that has no use for them itself.
  key(event) {
    if (event.key === "Tab") this.tabbing = true;
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.stepBack(),
      ArrowRight: () => this.stepForward(),
      Home: () => this.seek(0),
      End: () => this.seek(this.data.steps),
    }[event.key];
    const target = event.composedPath()[0];
    const isSpace = event.key === " ";
    if (
      !action ||
      event.altKey ||
      event.ctrlKey ||
      event.metaKey ||
      target.closest(isSpace ? USES_SPACE : USES_ARROWS)
    )
      return;
    if (isSpace && target.closest(PRESSED_BY_SPACE)) {
      if (this.tabbing) return;
      target.blur(); // it has the focus only because it was clicked
    }
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  update(data) {
    this.endGlide();
    this.time =
      data.identity === this.data?.identity
        ? samePlace(this.time, this.data.phase_ends, data.phase_ends)
        : data.start;
    this.stage = STAGES[data.stage](data.run);
    this.scrubber.max = data.steps;
    this.theme = themeOf(this.root);
    super.update(data);
    this.writeAddress();
  }

  // Keeps the step in the address. `link` is null in a report, and for the visitor's own data.
  writeAddress() {
    if (location.pathname !== this.path || !this.data) return;
    const address = new URL(location);
    const step = Math.floor(this.time);
    const { link } = this.data;
    const wanted = link && step !== link.usual ? String(step) : null;
    if (address.searchParams.get("step") === wanted) return;
    if (wanted === null) address.searchParams.delete("step");
    else address.searchParams.set("step", wanted);
    history.replaceState(history.state, "", address);
    window.dispatchEvent(new Event("posetile:address"));
  }

  seek(step) {
    this.playing = false;
    this.endGlide();
    this.time = clamp(step, 0, this.data.steps);
    this.draw();
  }
  stepBack() {
    this.seek(Math.ceil(this.time) - 1);
  }
  stepForward() {
    const before = Math.floor(this.time);
    this.seek(before + 1);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!this.stage.glides || calm || this.time === before) return;
    const start = performance.now();
    const tick = () => {
      this.lag = clamp(0.99 - (performance.now() - start) / GLIDE, 0, 1);
      if (this.lag) this.glide = requestAnimationFrame(tick);
      this.draw();
    };
    tick();
  }
  endGlide() {
    cancelAnimationFrame(this.glide);
    this.lag = 0;
  }

  toggle() {
    if (this.playing) return this.seek(Math.floor(this.time));
    this.endGlide();
    if (this.time >= this.data.steps) this.time = 0;
    const run = {};
    this.playing = run;
    let last;
    const tick = (now) => {
      if (this.playing !== run) return;
      this.time = Math.min(
        this.time + (Math.min(now - (last ?? now), 100) / 1000) * this.data.rate * this.speed.value,
        this.data.steps,
      );
      last = now;
      if (this.time < this.data.steps) requestAnimationFrame(tick);
      else this.playing = false;
      this.draw();
    };
    requestAnimationFrame(tick);
  }

  // Panels stand side by side, or one under another on a phone.
  get frame() {
    const { panels, height = PANEL_HEIGHT } = this.stage;
    const stacked = this.root.clientWidth < 620;
    const widths = panels.map((panel) => panel.width);
    const width = stacked ? Math.max(...widths) : widths.reduce((sum, w) => sum + w);
    const places = panels.map((panel, i) =>
      stacked
        ? [(width - panel.width) / 2, i * height]
        : [widths.slice(0, i).reduce((sum, w) => sum + w, 0), 0],
    );
    return { places, width: width + 16, height: height * (stacked ? panels.length : 1) + 12 };
  }

  paint(pen, { places }, time) {
    const step = Math.floor(time);
    this.stage.panels.forEach((panel, i) => {
      pen.within(places[i][0] + 8, places[i][1] + 8, () => panel.draw(pen, step, time - step));
    });
  }

  draw() {
    const frame = this.frame;
    const { canvas } = this;
    const step = Math.floor(this.time);
    const scale = Math.max(this.root.clientWidth - 2, 1) / frame.width;
    const density = scale * devicePixelRatio;
    const [width, height] = [Math.round(frame.width * density), Math.round(frame.height * density)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.setTransform(density, 0, 0, density, 0, 0);
    context.clearRect(0, 0, frame.width, frame.height);
    this.paint(new CanvasPen(context, this.theme), frame, this.time - this.lag);
    const show = (element, words) => {
      if (element.textContent !== words) element.textContent = words;
    };
    // A screen reader hears each step that is taken by hand, and the one at which a run ends.
    this.caption.setAttribute("aria-live", this.playing ? "off" : "polite");
    show(this.caption, this.stage.caption(step));
    show(this.counter, `${step} / ${this.data.steps}`);
    show(this.play, this.playing ? "❚❚ Pause" : "▶ Play");
    canvas.ariaLabel = this.caption.textContent;
    this.scrubber.value = step;
    if (step !== this.drawnStep) {
      clearTimeout(this.addressTimer);
      this.addressTimer = setTimeout(() => this.writeAddress(), ADDRESS_DELAY);
    }
    this.drawnStep = step;
  }

  asSvg() {
    const frame = this.frame;
    const picture = svg("svg", { width: frame.width, height: frame.height });
    this.paint(new SvgPen(picture, this.theme), frame, this.time);
    return picture;
  }
}

export default component(Player);
