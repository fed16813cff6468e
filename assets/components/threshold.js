// The σ slider, under the curves that show what each of its stops would keep.

import { component, View } from "./component.js";
import { html, pointerIn, svg, themeOf } from "./dom.js";

class Threshold extends View {
  constructor(root, channel) {
    super(root, channel);
    this.readout = html("div", { class: "readout" });
    this.picture = svg("svg", {
      width: "100%",
      height: 66,
      role: "img",
      "aria-label": "Elements and rows kept, against σ",
    });
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Threshold σ" });
    this.slider.oninput = () => this.draw();
    this.slider.onchange = () =>
      this.channel.send("threshold", { count: this.data.stops[this.slider.value].count });
    this.picture.onclick = (event) => {
      const across = (pointerIn(this.picture, event).x - 8) / (this.root.clientWidth - 16);
      this.slider.value = Math.round(across * this.slider.max);
      this.slider.onchange();
    };
    root.append(this.readout, this.picture, this.slider);
  }

  update(data) {
    this.slider.max = data.stops.length - 1;
    if (!this.channel.pending.length && !this.slider.matches(":active"))
      this.slider.value = data.at;
    super.update(data);
  }

  draw() {
    const { stops, palette } = this.data;
    const at = Number(this.slider.value);
    const stop = stops[at];
    const { ink, paper } = themeOf(this.root);
    const x = (i) => 8 + (i / Math.max(stops.length - 1, 1)) * (this.root.clientWidth - 16);
    const y = (share) => 60 - 54 * share;
    const curves = ["rows", "elements"].flatMap((name) => [
      svg("path", {
        d: stops.map((s, i) => (i ? `V${y(s[name])}H${x(i)}` : `M${x(0)} ${y(s[name])}`)).join(""),
        fill: "none",
        stroke: palette[name],
        "stroke-width": 2.5,
        "stroke-dasharray": name === "elements" ? "6 2" : null,
      }),
      svg("circle", { cx: x(at), cy: y(stop[name]), r: 5, fill: palette[name], stroke: paper }),
    ]);
    this.picture.replaceChildren(
      svg("path", {
        d: `M${x(at)} 0V66M8 60H${x(stops.length - 1)}`,
        stroke: ink,
        "stroke-opacity": 0.3,
      }),
      ...curves,
    );
    const keyed = (name) =>
      html(
        "b",
        { style: `border-bottom:3px ${name === "rows" ? "solid" : "dashed"} ${palette[name]}` },
        stop.text[name],
      );
    this.readout.replaceChildren(
      html("span", {}, stop.text.sigma),
      keyed("elements"),
      keyed("rows"),
    );
    this.slider.setAttribute("aria-valuetext", Object.values(stop.text).join(", "));
  }
}

export default component(Threshold);
