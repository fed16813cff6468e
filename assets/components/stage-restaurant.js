// Customers walking to tables, beside a stick or the points of a mixture.

import { OUTLINE } from "./blocks.js";
import { between, clamp, eased } from "./numbers.js";
import { colourOf, letterOf, percent } from "./stage.js";

// The next customer's chances as one bar, which stays readable however many tables there are.
function drawChances(pen, odds, [largest, fresh], palette) {
  const { ink } = pen.theme;
  const [left, top, length, thick] = [50, 350, 560, 24];
  let x = left;
  odds.forEach((chance, table) => {
    const width = chance * length;
    const open = table < odds.length - 1;
    if (open)
      pen.rect(x, top, width, thick, {
        fill: colourOf(palette, table),
        stroke: width > 3 && OUTLINE,
      });
    if (open && width > 14)
      pen.text(x + width / 2, top + thick / 2, letterOf(table), { size: 15, fill: OUTLINE });
    x += width;
  });
  pen.rect(left, top, length, thick, { stroke: ink });
  pen.text(left, top + thick + 14, largest, { align: "left", bold: true });
  pen.text(left + length, top + thick + 14, fresh, { align: "right", bold: true });
}

function restaurantPanel({ tables, chances, extremes, palette }) {
  const count = Math.max(...tables) + 2;
  const across = Math.ceil(Math.sqrt(count * 1.8));
  const down = Math.ceil(count / across);
  const cell = Math.min(560 / across, 312 / down);
  const sizes = [];
  const seats = tables.map((table) => {
    sizes[table] = (sizes[table] ?? 0) + 1;
    return sizes[table] - 1;
  });
  const outer = cell * 0.39;
  const inner = cell * 0.17;
  const dot = Math.min(
    9,
    inner * 0.42,
    0.62 * Math.sqrt((outer ** 2 - inner ** 2) / Math.max(...sizes)),
  );
  const centre = (table) => [
    330 + ((table % across) - (across - 1) / 2) * cell,
    30 + (Math.floor(table / across) + 0.56) * cell,
  ];
  // Seats fill one ring around the table, then the next.
  const place = (i) => {
    const seatsAt = (radius) => Math.floor((Math.PI * radius) / (dot * 1.08));
    let seat = seats[i];
    let radius = inner + dot * 1.2;
    while (seat >= seatsAt(radius)) {
      seat -= seatsAt(radius);
      radius += dot * 1.95;
    }
    const [x, y] = centre(tables[i]);
    const angle = (2 * Math.PI * seat) / seatsAt(radius);
    return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
  };
  const places = tables.map((_, i) => place(i));
  const door = [20, 300];

  return {
    width: 620,
    draw(pen, step, share) {
      const seated = Math.min(step, tables.length);
      const odds = chances[seated];
      const { ink } = pen.theme;
      const present = [];
      pen.text(10, 12, "Restaurant: the next customer's chances", { align: "left", bold: true });
      for (let i = 0; i < seated; i++) {
        present[tables[i]] = (present[tables[i]] ?? 0) + 1;
        pen.circle(...places[i], dot, { fill: colourOf(palette, tables[i]) });
      }
      drawChances(pen, odds, extremes[seated], palette);
      odds.forEach((chance, table) => {
        const [x, y] = centre(table);
        const open = table < odds.length - 1;
        pen.circle(
          x,
          y,
          inner,
          open ? { fill: colourOf(palette, table), alpha: 0.35 } : { stroke: ink, dash: [4, 4] },
        );
        if (cell < 44) return;
        pen.text(x, y, open ? `${present[table]}` : "new", { size: Math.min(20, inner * 0.95) });
        pen.text(x, y - cell * 0.48, `${open ? letterOf(table) : ""} ${percent(chance)}`, {
          size: clamp(cell / 5.5, 12, 20),
          bold: true,
        });
      });
      if (seated === tables.length) return;
      const walked = eased((share - 0.4) / 0.6);
      pen.circle(
        between(door[0], places[seated][0], walked),
        between(door[1], places[seated][1], walked),
        between(10, dot, walked),
        { fill: ink },
      );
      pen.text(door[0] + 2, door[1] + 24, "next", { size: 15 });
    },
  };
}

// `broken[step]` pieces have broken off. In each step a customer falls, and then the stick breaks.
// Where it is cut off, the piece `pooled` stands for several tables.
function stickPanel({ title, spots, pieces, edges, broken, pooled }, { tables, palette }) {
  const x = (spot) => 20 + 540 * spot;
  const top = 300;
  const piles = [];
  const heights = spots.map((spot) => {
    const bin = Math.floor(spot * 45);
    piles[bin] = (piles[bin] ?? 0) + 1;
    return piles[bin];
  });
  const pitch = Math.min(13, 235 / Math.max(...heights));
  return {
    width: 580,
    draw(pen, step, share) {
      const { ink } = pen.theme;
      const shown = broken[step];
      const fallen = Math.min(step, spots.length);
      const tableOn = []; // by piece: the table of its first customer
      for (let i = 0; i < fallen; i++) tableOn[pieces[i]] ??= tables[i];
      const drawPiece = (k, drop) => {
        const [left, width] = [x(edges[k]), x(edges[k + 1]) - x(edges[k])];
        const taken = tableOn[k] !== undefined && k !== pooled;
        const fill = taken ? colourOf(palette, tableOn[k]) : "#8884";
        pen.rect(left, top + drop, width, 36, { fill, stroke: width > 5 && ink });
        if (taken && width > 14)
          pen.text(left + width / 2, top + drop + 18, letterOf(tableOn[k]), { fill: OUTLINE });
        if (k === pooled && width > 36) pen.text(left + width / 2, top + drop + 18, "rest");
        if (width > 36 && !drop)
          pen.text(left + width / 2, top + 52, percent(width / 540), { bold: true });
      };
      pen.text(10, 12, title, { align: "left", bold: true });
      const breaking = share > 0.4 ? (broken[step + 1] ?? shown) : shown;
      const rest = x(edges[breaking]);
      pen.rect(rest, top, x(1) - rest, 36, { stroke: ink, dash: [4, 4] });
      if (x(1) - rest > 90) pen.text((rest + x(1)) / 2, top + 18, "unbroken", { size: 15 });
      const drop = 22 * Math.sin((Math.PI * (share - 0.4)) / 0.6);
      for (let k = 0; k < breaking; k++) drawPiece(k, k < shown ? 0 : drop);
      for (let i = 0; i < Math.min(fallen + Math.ceil(share), spots.length); i++) {
        const y = top - pitch * (heights[i] - 0.5) - 3;
        const known = i < fallen && pieces[i] < shown;
        pen.circle(x(spots[i]), i < fallen ? y : between(40, y, eased(share / 0.4)), 5.5, {
          fill: known ? colourOf(palette, tables[i]) : ink,
          stroke: i === fallen - 1 && ink,
          width: 2,
        });
      }
      pen.text(290, top + 88, "A piece's length is the chance of landing on it", { size: 16 });
      pen.text(x(0), top + 72, "0", { size: 15 });
      pen.text(x(1), top + 72, "1", { size: 15 });
    },
  };
}

function mixturePanel({ means, points }, { tables, palette }) {
  const reach = Math.max(2.5, ...points.flat().map(Math.abs));
  const at = ([x, y]) => [290 + (x / reach) * 270, 212 - (y / reach) * 175];
  return {
    width: 580,
    draw(pen, step) {
      pen.text(10, 12, "Each table has a centre (+); its customers are points near it", {
        align: "left",
        bold: true,
      });
      pen.rect(10, 30, 560, 364, { stroke: pen.theme.ink, alpha: 0.25 });
      let open = 0;
      for (let i = 0; i < step; i++) {
        open = Math.max(open, tables[i] + 1);
        pen.circle(...at(points[i]), i === step - 1 ? 8 : 5, {
          fill: colourOf(palette, tables[i]),
          alpha: 0.8,
        });
      }
      pen.lines(
        means
          .slice(0, open)
          .map(at)
          .flatMap(([x, y]) => [
            [
              [x - 7, y],
              [x + 7, y],
            ],
            [
              [x, y - 7],
              [x, y + 7],
            ],
          ]),
        { stroke: pen.theme.ink, width: 2 },
      );
    },
  };
}

export const restaurantStage = (run) => ({
  panels: [
    restaurantPanel(run),
    run.stick ? stickPanel(run.stick, run) : mixturePanel(run.mixture, run),
  ],
  glides: true,
  caption: (step) => run.captions[step],
});
