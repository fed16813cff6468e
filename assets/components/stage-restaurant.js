// Customers walking to tables, beside a stick or the points of a mixture.

import { between, clamp, eased } from "./numbers.js";
import { colourOf, percent } from "./stage.js";

function restaurantPanel({ tables, chances, palette }) {
  const count = Math.max(...tables) + 2;
  const across = Math.ceil(Math.sqrt(count * 1.6));
  const down = Math.ceil(count / across);
  const cell = Math.min(560 / across, 365 / down);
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
  const door = [20, 360];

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
        pen.text(x, y - cell * 0.48, percent(chance), {
          size: clamp(cell / 5.5, 12, 22),
          bold: true,
        });
      });
      if (seated === tables.length) return;
      const walked = eased((share - 0.3) / 0.7);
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

function stickPanel({ title, spots, pieces, edges, lengths, broken, palette }) {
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
      const shown = broken ? broken[step] : lengths.length;
      const fallen = Math.min(step, spots.length);
      pen.text(10, 12, title, { align: "left", bold: true });
      pen.rect(x(0), top, 540, 36, { stroke: ink, alpha: 0.5 });
      for (let k = 0; k < shown; k++) {
        const width = x(edges[k + 1]) - x(edges[k]);
        pen.rect(x(edges[k]), top, width, 36, {
          fill: colourOf(palette, k),
          stroke: width > 3 ? pen.theme.paper : null,
        });
        if (width > 36)
          pen.text(x(edges[k]) + width / 2, top + 54, percent(lengths[k]), { bold: true });
      }
      for (let i = 0; i < Math.min(fallen + 1, spots.length); i++) {
        const y = top - pitch * (heights[i] - 0.5) - 3;
        const landed = i < fallen;
        if (!landed && share < 0.3) break;
        pen.circle(x(spots[i]), landed ? y : between(40, y, eased((share - 0.3) / 0.7)), 5.5, {
          fill: landed && pieces[i] < shown ? colourOf(palette, pieces[i]) : ink,
          alpha: landed && pieces[i] >= shown ? 0.5 : 1,
        });
      }
      pen.text(x(0), top + 80, "0", { size: 15 });
      pen.text(x(1), top + 80, "1", { size: 15 });
    },
  };
}

function mixturePanel({ means, points }, { tables, palette }) {
  const reach = Math.max(2.5, ...points.flat().map(Math.abs));
  const at = ([x, y]) => [290 + (x / reach) * 270, 212 - (y / reach) * 175];
  return {
    width: 580,
    draw(pen, step) {
      pen.text(10, 12, "Each table's dish is a centre; each customer, a point", {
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
    run.stick ? stickPanel({ ...run.stick, palette: run.palette }) : mixturePanel(run.mixture, run),
  ],
  caption: (step) => run.captions[step],
});
