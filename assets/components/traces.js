// One line a chain, redrawn in place as the fit runs.

import { component, View } from "./component.js";
import { svg, themeOf } from "./dom.js";
import { clamp } from "./numbers.js";

class Traces extends View {
  draw() {
    const { panels, length, sweeps, colours } = this.data;
    const { ink, font } = themeOf(this.root);
    const width = this.root.clientWidth;
    const words = (x, y, text, anchor, weight) =>
      svg(
        "text",
        { x, y, fill: ink, "font-size": 15, "text-anchor": anchor, "font-weight": weight },
        text,
      );
    const letters = Math.max(5, ...panels.flatMap(({ ends }) => ends.map((end) => end.length)));
    const left = 10 + 9.5 * letters;
    const x = (step) => left + (step / Math.max(length - 1, 1)) * (width - left - 4);
    const parts = panels.flatMap(({ title, lines, low, high, ends }, k) => {
      const top = 24 + k * 138;
      const y = (value) =>
        top + 104 * (high > low ? clamp((high - value) / (high - low), 0, 1) : 0.5);
      return [
        words(left, top - 8, title, "start", 700),
        words(left - 6, top + 10, ends[1], "end"),
        words(left - 6, top + 104, ends[0], "end"),
        svg("rect", {
          x: left,
          y: top,
          width: Math.max(x(length / 2) - left, 0),
          height: 104,
          fill: ink,
          opacity: 0.08,
        }),
        ...lines.map((line, chain) =>
          svg("polyline", {
            points: line
              .map((value, step) => `${x(step).toFixed(1)},${y(value).toFixed(1)}`)
              .join(" "),
            fill: "none",
            stroke: colours[chain % colours.length],
            "stroke-width": 1.5,
          }),
        ),
      ];
    });
    const footer = [
      words(left, 284, "shaded: discarded", "start"),
      words(width - 4, 284, `${sweeps.toLocaleString("en")} sweeps`, "end"),
    ];
    this.root.replaceChildren(
      svg(
        "svg",
        {
          width: "100%",
          height: 290,
          role: "img",
          "aria-label": "Traces of the chains",
          "font-family": font,
        },
        parts,
        footer,
      ),
    );
  }
}

export default component(Traces);
