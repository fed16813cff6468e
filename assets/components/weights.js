// A slider for each weight of a drawing. While one is dragged, Python gets its latest value as
// often as it can answer, and makes one step of undo of the whole drag.

import { component, View } from "./component.js";
import { fill, html } from "./dom.js";

class Weights extends View {
  sliders = [];
  held = null; // {slider, sent}: the one in the hand, and the last value that Python was sent

  constructor(root, channel) {
    super(root, channel);
    this.list = html("div", { class: "sliders", role: "group", "aria-label": "Weights" });
    root.append(this.list);
  }

  update(data) {
    const before = this.data;
    this.data = data;
    const samePoset = JSON.stringify(data.labels) === JSON.stringify(before?.labels);
    if (!samePoset) this.build();
    if (this.held) return this.channel.pending.length || this.send();
    if (this.channel.pending.length) return;
    // The scale stays while it serves, so that the other sliders do not jump.
    const largest = Math.max(...data.weights);
    if (!samePoset || largest >= this.scale.max || largest < this.scale.max / 10)
      this.scale = data.scale;
    for (const [i, slider] of this.sliders.entries())
      fill(slider, this.scale, []).value = data.weights[i];
  }

  build() {
    this.held = null;
    this.sliders = this.data.labels.map((label) => {
      const slider = html("input", {
        type: "range",
        min: 0,
        "aria-label": `Slider for ${label}`,
        "data-label": label,
        oninput: () => {
          if (this.held?.slider !== slider) this.held = { slider, sent: null };
          if (!this.channel.pending.length) this.send();
        },
        // Both, since a drag that ends where it began is no change.
        onchange: () => this.letGo(),
        onpointerup: () => this.letGo(),
        onkeydown: (event) => /^(Arrow|Home|End)/.test(event.key) && event.stopPropagation(),
      });
      return slider;
    });
    const longest = Math.max(...this.data.labels.map((label) => label.length));
    this.list.style.setProperty("--names", `${Math.min(longest + 1, 15)}ch`);
    this.list.replaceChildren(
      ...this.sliders.map((slider) => {
        const { label } = slider.dataset;
        return html("label", {}, html("span", { title: label }, label), slider);
      }),
    );
  }

  send() {
    const { slider, sent } = this.held;
    const weight = Number(slider.value);
    if (weight === sent) return;
    this.held.drag ??= Math.random().toString(36);
    this.held.sent = weight;
    this.channel.send("weigh", { label: slider.dataset.label, weight, drag: this.held.drag });
  }

  letGo() {
    if (this.held) this.send();
    this.held = null;
  }
}

export default component(Weights);
