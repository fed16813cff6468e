// Gibbs sampling: the tables, one point's choice among them, and a tally of their number.

import { drawBadge, drawScatter, plotArea } from "./scatter.js";
import { colourOf, PANEL_HEIGHT, percent } from "./stage.js";

function scatterPanel(run) {
  const area = plotArea(run, 510, PANEL_HEIGHT);
  return {
    width: 510,
    draw(pen, step, share) {
      const frame = run.frames[step];
      drawScatter(pen, run, frame, area);
      const at = area.at(run.points[frame.point]);
      const { label } = frame.options.find((option) => option.chosen);
      const seated = share > 0.6 && label !== null;
      pen.circle(...at, 13, { fill: pen.theme.paper, stroke: pen.theme.ink, width: 3 });
      pen.circle(...at, 6, { fill: seated ? colourOf(run.palette, label) : pen.theme.ink });
    },
  };
}

function choicePanel({ frames, palette }) {
  return {
    width: 440,
    draw(pen, step) {
      const { ink } = pen.theme;
      const right = { align: "right" };
      pen.text(220, 12, "The ringed point's choice", { bold: true });
      pen.text(36, 44, "table");
      pen.text(128, 44, "size", right);
      pen.text(143, 44, "×");
      pen.text(158, 44, "likelihood", { align: "left" });
      pen.text(262, 44, "gives probability", { align: "left" });
      frames[step].options.forEach(({ label, size, likelihood, probability, chosen }, k) => {
        const y = 78 + 36 * k;
        if (label === null) pen.text(36, y, "new");
        else drawBadge(pen, 36, y, label, palette);
        pen.text(128, y, size, { ...right, size: size.length > 7 ? 14 : 17 });
        pen.text(143, y, "×");
        pen.text(158, y, likelihood, { align: "left" });
        pen.rect(262, y - 10, 112 * probability, 20, {
          fill: label === null ? ink : colourOf(palette, label),
        });
        pen.text(268 + 112 * probability, y, percent(probability), { align: "left", bold: chosen });
        if (chosen) pen.rect(12, y - 17, 418, 34, { stroke: ink, width: 1.5 });
      });
    },
  };
}

function tallyPanel({ frames, posterior }) {
  const counts = Object.keys({ ...posterior, ...frames.at(-1).tally }).map(Number);
  const [least, most] = [Math.max(Math.min(...counts) - 1, 1), Math.max(...counts) + 1];
  const pitch = 220 / (most - least + 1);
  const [floor, tall] = [348, 250];
  return {
    width: 250,
    draw(pen, step) {
      const { ink } = pen.theme;
      const { tally, sweeps } = frames[step];
      const outline = { stroke: ink, width: 1.5, dash: [4, 3] };
      const solid = { fill: ink, alpha: 0.35 };
      const legend = { size: 15, align: "left" };
      pen.text(130, 12, "How many tables?", { bold: true });
      pen.rect(24, 37, 14, 14, solid);
      pen.text(44, 44, `share of ${sweeps} sweep${sweeps === 1 ? "" : "s"} so far`, legend);
      if (Object.keys(posterior).length) {
        pen.rect(24, 59, 14, 14, outline);
        pen.text(44, 66, "posterior, from a long run", legend);
      }
      for (let k = least; k <= most; k++) {
        const x = 20 + (k - least) * pitch;
        const bar = (share, style) =>
          share &&
          pen.rect(x + pitch * 0.1, floor - tall * share, pitch * 0.8, tall * share, style);
        bar(tally[k], solid);
        bar(posterior[k], outline);
        if ((k - least) % Math.ceil(22 / pitch) === 0)
          pen.text(x + pitch / 2, floor + 16, `${k}`, { size: 15 });
      }
      pen.rect(20, floor, 220, 1, { fill: ink });
    },
  };
}

export const mixtureStage = (run) => ({
  panels: [scatterPanel(run), choicePanel(run), tallyPanel(run)],
  caption: (step) => run.captions[step],
});
