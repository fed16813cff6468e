// The only mathematics that runs in the browser: what a dragged distribution needs at every frame,
// on a poset of three or four elements. tests/browser/test_geometry_page.py checks it against the engine.
// A distribution is an array of positive probabilities, in the order of the poset's labels.

const FLOOR = 5e-4; // a drag stops this far from the edge of the simplex, where θ is infinite
const HALVINGS = 60;
const CONTOUR_HALVINGS = 40; // fewer, since each frame needs hundreds of such roots

export const dot = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);
const plus = (a, b, times) => a.map((value, i) => value + times * b[i]);

function normalised(weights) {
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

// The t between `low` and `high` at which an increasing function is 0.
function root(increasing, low, high, halvings = HALVINGS) {
  for (let i = 0; i < halvings; i++) {
    const middle = (low + high) / 2;
    if (increasing(middle) < 0) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

// The largest t for which no entry of p + t·move falls below `floor`.
const reach = (p, move, floor = 0) =>
  Math.min(...move.map((by, i) => (by < 0 ? Math.max(p[i] - floor, 0) / -by : Infinity)));

export function kl(p, q) {
  const terms = p.map((value, i) => value * Math.log(value / q[i]) - value + q[i]);
  return terms.reduce((sum, term) => sum + Math.max(term, 0), 0);
}

// The point at t on the line from p to q that is straight in η, and on the one straight in θ.
export const mGeodesic = (p, q, t) => p.map((value, i) => (1 - t) * value + t * q[i]);
export const eGeodesic = (p, q, t) => normalised(p.map((value, i) => value * (q[i] / value) ** t));

// p + move, or as much of that as stays inside the simplex.
export const shifted = (p, move) => plus(p, move, Math.min(1, reach(p, move, FLOOR)));

export class Manifold {
  // zeta[x][s] is ζ(x, s), mobius[x][s] is μ(s, x), and `chosen` holds the positions of the set I.
  constructor({ zeta, mobius, chosen }) {
    Object.assign(this, { zeta, mobius, chosen });
    this.others = zeta.map((_, x) => x).filter((x) => x > 0 && !chosen.includes(x));
  }

  theta(p, x) {
    return dot(this.mobius[x], p.map(Math.log));
  }

  eta(p, x) {
    return dot(this.zeta[x], p);
  }

  // Adds `by` to θ(x), and keeps every other θ but that of ⊥.
  tilted(p, x, by) {
    return normalised(p.map((value, s) => value * Math.exp(by * this.zeta[x][s])));
  }

  // The change in p that adds `by` to η(x), and keeps every other η.
  etaMove(x, by) {
    return this.mobius[x].map((mu) => mu * by);
  }

  // R, with Q's θ on I and P's η elsewhere. With four elements, I or the rest has at most one.
  mixed(p, q) {
    const { chosen, others } = this;
    if (!chosen.length) return p;
    if (!others.length) return q;
    if (others.length === 1) {
      const [x] = others;
      const outside = this.zeta[x].map((above) => 1 - above);
      const logOdds = (d) => Math.log(this.eta(d, x) / dot(outside, d));
      return this.tilted(q, x, logOdds(p) - logOdds(q));
    }
    const [x] = chosen;
    const [up, down] = [this.etaMove(x, 1), this.etaMove(x, -1)];
    const miss = (t) => this.theta(plus(p, up, t), x) - this.theta(q, x);
    return plus(p, up, root(miss, -reach(p, down), reach(p, up)));
  }

  // For each level, a closed curve of distributions X with KL[P,X] = level. They lie in the plane
  // that holds the m-geodesic from P to R, and the direction in which the e-geodesic leaves R for Q.
  contours(p, q, r, levels, rays) {
    const logRatio = r.map((value, i) => Math.log(q[i] / value));
    const mean = dot(r, logRatio);
    const tangent = r.map((value, i) => value * (logRatio[i] - mean));
    const spare = this.mobius.slice(1);
    // Orthonormal in Fisher's metric at P, so that the rays spread evenly round each curve.
    const scaled = (move) => move.map((by, i) => by / p[i]);
    const basis = [];
    for (const candidate of [plus(r, p, -1), tangent, ...spare]) {
      const rest = basis.reduce((v, unit) => plus(v, unit, -dot(scaled(v), unit)), candidate);
      const length = Math.sqrt(dot(scaled(rest), rest));
      if (length > 1e-6 && basis.length < 2) basis.push(rest.map((by) => by / length));
    }
    const moves = Array.from({ length: rays + 1 }, (_, k) => {
      const angle = (2 * Math.PI * k) / rays;
      return basis[0].map((by, i) => by * Math.cos(angle) + basis[1][i] * Math.sin(angle));
    });
    const along = (move, level) => {
      const rates = scaled(move);
      const miss = (t) => {
        let divergence = 0;
        for (let i = 0; i < p.length; i++) divergence -= p[i] * Math.log(1 + t * rates[i]);
        return divergence - level;
      };
      return plus(p, move, root(miss, 0, reach(p, move) * (1 - 1e-12), CONTOUR_HALVINGS));
    };
    return levels.map((level) => moves.map((move) => along(move, level)));
  }
}
