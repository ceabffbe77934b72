export type Complex = readonly [re: number, im: number];

/** Complex arithmetic in float64, whose range is wide enough for the squares of all float32 values. */
export const cx = {
  add: ([a, b]: Complex, [c, d]: Complex): Complex => [a + c, b + d],
  sub: ([a, b]: Complex, [c, d]: Complex): Complex => [a - c, b - d],
  mul: ([a, b]: Complex, [c, d]: Complex): Complex => [a * c - b * d, a * d + b * c],
  div: ([a, b]: Complex, [c, d]: Complex): Complex => [
    (a * c + b * d) / (c * c + d * d),
    (b * c - a * d) / (c * c + d * d),
  ],
  neg: ([a, b]: Complex): Complex => [-a, -b],
  conj: ([a, b]: Complex): Complex => [a, -b],
  abs: ([a, b]: Complex): number => Math.hypot(a, b),
  angle: ([a, b]: Complex): number => Math.atan2(b, a),
  polar: (radius: number, angle: number): Complex => [radius * Math.cos(angle), radius * Math.sin(angle)],
  exp: ([a, b]: Complex): Complex => cx.polar(Math.exp(a), b),
  log: (z: Complex): Complex => [Math.log(cx.abs(z)), cx.angle(z)],
};
