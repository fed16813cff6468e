// A grid whose walls are switched on and off by click, tap or keyboard.

import { component, View } from "./component.js";
import { svg, themeOf } from "./dom.js";

class Walls extends View {
  draw() {
    const { colours, right, below, palette } = this.data;
    const { ink } = themeOf(this.root);
    const size = 100;
    const focused = this.root.getRootNode().activeElement?.getAttribute("aria-label");
    const cells = colours.flatMap((row, i) =>
      row.map((colour, j) =>
        svg("rect", {
          x: j * size,
          y: i * size,
          width: size + 0.5,
          height: size + 0.5,
          fill: palette[colour % palette.length],
          "fill-opacity": 0.85,
        }),
      ),
    );
    const walls = Object.entries({ right, below }).flatMap(([side, rows]) =>
      rows.flatMap((row, i) =>
        row.map((on, j) => {
          const [x, y] = [(j + 1) * size, (i + 1) * size];
          const ends =
            side === "right"
              ? { x1: x, y1: y - size, x2: x, y2: y }
              : { x1: x - size, y1: y, x2: x, y2: y };
          const toggle = () => this.channel.send("toggle", { side, row: i, column: j });
          const onkeydown = (event) => {
            if (event.key === " " || event.key === "Enter") {
              event.preventDefault();
              toggle();
            }
          };
          const reach =
            side === "right"
              ? { x: x - 18, y: y - size + 18, width: 36, height: size - 36 }
              : { x: x - size + 18, y: y - 18, width: size - 36, height: 36 };
          return svg(
            "g",
            {},
            svg("line", {
              ...ends,
              stroke: "#222",
              "stroke-width": on ? 9 : 2,
              "stroke-linecap": on ? "square" : null,
              "stroke-dasharray": on ? null : "4 8",
              "stroke-opacity": on ? 1 : 0.6,
            }),
            svg("rect", {
              ...reach,
              fill: "transparent",
              style: "cursor:pointer",
              tabindex: 0,
              role: "switch",
              "aria-checked": `${on}`,
              "aria-label": `Wall ${side === "right" ? "right of" : "below"} row ${i + 1}, column ${j + 1}`,
              onclick: toggle,
              onkeydown,
            }),
          );
        }),
      ),
    );
    const [width, height] = [colours[0].length * size, colours.length * size];
    const picture = svg(
      "svg",
      { viewBox: `-6 -6 ${width + 12} ${height + 12}`, width: "100%", height: 440 },
      cells,
      walls,
      svg("rect", { width, height, fill: "none", stroke: ink, "stroke-width": 6 }),
    );
    this.root.replaceChildren(picture);
    [...picture.querySelectorAll("[role=switch]")]
      .find((wall) => wall.getAttribute("aria-label") === focused)
      ?.focus();
  }
}

export default component(Walls);
