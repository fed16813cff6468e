// Probability moving between elements, beside the divergence that is left.

import { between, eased } from "./numbers.js";
import { shortened } from "./stage.js";

export const algorithmStage = ({ labels, start, goal, frames, curves, ticks, colours }) => {
  const tallest = Math.max(...frames.flatMap((frame) => frame.r), ...goal);
  const slot = 620 / labels.length;
  const base = 340;
  const rise = (value) => (value / tallest) * 265;

  function bars(pen, step, share) {
    const now = frames[step];
    const next = frames[step + 1] ?? now;
    const { ink } = pen.theme;
    pen.text(10, 14, "Bars: now. Outline: the start, P. Dashes: the goal, R.", {
      align: "left",
      bold: true,
    });
    labels.forEach((label, i) => {
      const x = 10 + slot * (i + 0.12);
      const width = slot * 0.76;
      const value = between(now.r[i], next.r[i], eased(share));
      const colour =
        i === now.element ? colours.element : now.moved.includes(i) ? colours.moved : colours.still;
      pen.rect(x, base - rise(value), width, rise(value), { fill: colour, alpha: 0.8 });
      pen.rect(x, base - rise(start[i]), width, rise(start[i]), { stroke: ink, alpha: 0.6 });
      pen.lines(
        [
          [
            [x - 4, base - rise(goal[i])],
            [x + width + 4, base - rise(goal[i])],
          ],
        ],
        { stroke: ink, width: 2.5, dash: [6, 3] },
      );
      pen.text(
        x + width / 2,
        base + 16 + (slot < 110 ? (i % 3) * 17 : 0),
        shortened(label, slot < 110 ? slot / 2.8 : slot / 8.5),
        { size: slot < 110 ? 14 : 17 },
      );
      if (slot > 48) pen.text(x + width / 2, base - rise(value) - 14, now.texts[i], { size: 16 });
    });
  }

  function convergence(pen, step) {
    const longest = Math.max(...curves.map((curve) => curve.heights.length), 2) - 1;
    const { ink } = pen.theme;
    const x = (i) => 70 + (i / longest) * 450;
    const y = (height) => base - height * 290;
    pen.text(10, 14, "KL divergence from the goal, R", { align: "left", bold: true });
    for (const [height, words] of ticks) {
      pen.lines(
        [
          [
            [70, y(height)],
            [520, y(height)],
          ],
        ],
        { stroke: ink, alpha: 0.15 },
      );
      pen.text(62, y(height), words, { align: "right", size: 15 });
    }
    for (const i of new Set([0, Math.round(longest / 2), longest]))
      pen.text(x(i), base + 16, `${i}`, { size: 15 });
    pen.text(295, base + 40, "steps", { size: 15 });
    curves.forEach(({ name, colour, heights }, k) => {
      const points = heights.map((height, i) => [x(i), y(height)]);
      const done = points.slice(0, step + 1);
      pen.lines([points], { stroke: colour, width: 2, alpha: 0.55 });
      pen.lines([done], { stroke: colour, width: 3.5 });
      pen.circle(...done.at(-1), 6, { fill: colour });
      pen.rect(330, 56 + 24 * k, 18, 5, { fill: colour });
      pen.text(356, 58 + 24 * k, name, { align: "left" });
    });
  }

  return {
    panels: [
      { width: 650, draw: bars },
      { width: 550, draw: convergence },
    ],
    caption: (step) => frames[step].caption,
  };
};
