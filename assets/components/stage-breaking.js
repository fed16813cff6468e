// A stick that breaks, one row for each break, beside the density of the share that breaks off.

import { eased } from "./numbers.js";
import { colourOf, percent } from "./stage.js";

const x = (spot) => 80 + 620 * spot;
const [TOP, THICK, PITCH] = [34, 24, 40];

function piecesPanel({ edges, palette }) {
  return {
    width: 720,
    draw(pen, step, share) {
      const { ink } = pen.theme;
      const rest = (k, y) =>
        pen.rect(x(edges[k]), y, x(1) - x(edges[k]), THICK, { stroke: ink, dash: [4, 4] });
      const piece = (k, y, alpha) =>
        pen.rect(x(edges[k]), y, x(edges[k + 1]) - x(edges[k]), THICK, {
          fill: colourOf(palette, k),
          stroke: ink,
          alpha,
        });
      pen.text(390, 12, "The stick, and below it each break", { bold: true });
      pen.text(4, TOP + THICK / 2, "stick", { align: "left" });
      rest(step, TOP);
      for (let k = 0; k < step + Math.ceil(share); k++) {
        const progress = k < step ? 1 : eased(share * 1.4);
        const y = TOP + PITCH * (k + progress);
        if (k < step) {
          piece(k, TOP, 1);
          pen.text(4, y + THICK / 2, `break ${k + 1}`, { align: "left" });
        }
        piece(k, y, progress);
        rest(k + 1, y);
      }
    },
  };
}

function densityPanel({ curve, shares, title, palette }) {
  const at = ([share, height]) => [40 + 410 * share, 340 - 280 * height];
  return {
    width: 480,
    draw(pen, step) {
      const { ink } = pen.theme;
      pen.text(245, 12, title, { bold: true });
      pen.rect(40, 340, 410, 1, { fill: ink });
      pen.lines([curve.map(at)], { stroke: ink, width: 3 });
      for (const share of [0, 0.5, 1])
        pen.text(at([share, 0])[0], 360, percent(share), { size: 15 });
      pen.text(245, 384, "share of the rest that breaks off");
      pen.within(16, 200, () => pen.text(0, 0, "probability density"), -90);
      shares.slice(0, step).forEach((share, k) => {
        const style = { fill: colourOf(palette, k), stroke: ink };
        pen.circle(...at([share, 0]), k === step - 1 ? 10 : 6, style);
      });
    },
  };
}

export const breakingStage = (run) => ({
  panels: [piecesPanel(run), densityPanel(run)],
  glides: true,
  caption: (step) => run.captions[step],
});
