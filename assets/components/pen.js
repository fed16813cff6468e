// One way to draw a frame, on a canvas for playing or as SVG for saving.
// A style is {fill, stroke, width, alpha, dash}; text also takes {size, align, bold}.

import { svg } from "./dom.js";

export class CanvasPen {
  constructor(context, theme) {
    this.context = context;
    this.theme = theme;
  }
  within(x, y, draw, degrees = 0) {
    this.context.save();
    this.context.translate(x, y);
    this.context.rotate((degrees * Math.PI) / 180);
    draw();
    this.context.restore();
  }
  paint(trace, { fill, stroke, width = 1, alpha = 1, dash = [] }) {
    const { context } = this;
    context.globalAlpha = alpha;
    context.beginPath();
    trace(context);
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      Object.assign(context, { strokeStyle: stroke, lineWidth: width }).setLineDash(dash);
      context.stroke();
    }
  }
  rect(x, y, w, h, style) {
    this.paint((context) => context.rect(x, y, w, h), style);
  }
  circle(x, y, r, style) {
    this.paint((context) => context.arc(x, y, r, 0, 2 * Math.PI), style);
  }
  lines(runs, style) {
    this.paint((context) => {
      for (const run of runs) {
        run.forEach(([x, y], i) => {
          if (i) context.lineTo(x, y);
          else context.moveTo(x, y);
        });
      }
    }, style);
  }
  text(
    x,
    y,
    words,
    { size = 17, align = "center", bold = false, fill = this.theme.ink, alpha = 1 } = {},
  ) {
    Object.assign(this.context, {
      font: `${bold ? 700 : 400} ${size}px ${this.theme.font}`,
      textAlign: align,
      fillStyle: fill,
      globalAlpha: alpha,
    });
    this.context.fillText(words, x, y + size * 0.34);
  }
}

export class SvgPen {
  constructor(group, theme) {
    this.group = group;
    this.theme = theme;
  }
  within(x, y, draw, degrees = 0) {
    const outer = this.group;
    this.group = svg("g", { transform: `translate(${x} ${y}) rotate(${degrees})` });
    outer.append(this.group);
    draw();
    this.group = outer;
  }
  paint(tag, shape, { fill = "none", stroke, width, alpha, dash }) {
    this.group.append(
      svg(tag, {
        ...shape,
        fill,
        stroke,
        "stroke-width": width,
        opacity: alpha,
        "stroke-dasharray": dash?.join(" "),
      }),
    );
  }
  rect(x, y, width, height, style) {
    this.paint("rect", { x, y, width, height }, style);
  }
  circle(cx, cy, r, style) {
    this.paint("circle", { cx, cy, r }, style);
  }
  lines(runs, style) {
    this.paint(
      "path",
      {
        d: runs
          .map((run) => `M${run.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`)
          .join(""),
      },
      style,
    );
  }
  text(
    x,
    y,
    words,
    { size = 17, align = "center", bold = false, fill = this.theme.ink, alpha } = {},
  ) {
    const anchor = { left: "start", center: "middle", right: "end" }[align];
    this.group.append(
      svg(
        "text",
        {
          x,
          y: y + size * 0.34,
          fill,
          opacity: alpha,
          "font-size": size,
          "font-weight": bold ? 700 : 400,
          "font-family": this.theme.font,
          "text-anchor": anchor,
        },
        words,
      ),
    );
  }
}
