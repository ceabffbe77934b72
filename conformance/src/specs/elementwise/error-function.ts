// The error function in float64, which JavaScript lacks.

/** Where the series hands over to the continued fraction. */
const CROSSOVER = 2;

/** erf x = 2/√π · e^(-x²) · Σ x (2x²)ⁿ / (1 · 3 ⋯ (2n + 1)), whose terms never cancel. */
function series(x: number): number {
  let sum = x;
  for (let n = 1, term = x; Math.abs(term) > 1e-17 * Math.abs(sum); n++) {
    term *= (2 * x * x) / (2 * n + 1);
    sum += term;
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

/** Laplace's continued fraction for erfc. */
function tail(x: number): number {
  let denominator = x;
  for (let n = 60; n > 0; n--) denominator = x + n / 2 / denominator;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / denominator;
}

export const erf = (x: number): number =>
  Math.abs(x) > CROSSOVER ? Math.sign(x) * (1 - tail(Math.abs(x))) : series(x);

export const erfc = (x: number): number => (x > CROSSOVER ? tail(x) : 1 - erf(x));
