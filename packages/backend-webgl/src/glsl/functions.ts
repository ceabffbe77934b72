/**
 * What every shader starts with. IF, AND and OR stand for `?:`, `&&` and `||`: with a few dozen of those in a
 * shader, Chromium compiles for minutes.
 */
export const PRELUDE = `#define F uintBitsToFloat
#define U floatBitsToUint
#define IF(c, a, b) blend(0u - uint(c), a, b)
#define AND(a, b) bool(uint(a) & uint(b))
#define OR(a, b) bool(uint(a) | uint(b))
uint blend(uint mask, uint a, uint b) { return b ^ ((a ^ b) & mask); }`;

/** What GLSL ES 3.0 lacks, or leaves undefined. A shader gets those that it calls. */
export const FUNCTIONS: Record<string, string> = {
  signedQuotient: `uint signedQuotient(uint a, uint b) {
  uint q = IF(int(a) < 0, 0u - a, a) / max(IF(int(b) < 0, 0u - b, b), 1u);
  return IF(b == 0u, 0u, IF(int(a ^ b) < 0, 0u - q, q));
}`,

  // No GPU divides integers quickly. For an index below 2³⁰, a second guess in floats is off by one at most.
  indexQuotient: `uint indexQuotient(int index, int size) {
  float share = 1.0 / float(size);
  int q = int(float(index) * share);
  q += int(floor(float(index - q * size) * share));
  int rest = index - q * size;
  return uint(q + int(rest >= size) - int(rest < 0));
}`,

  mulHigh: `uint mulHigh(uint a, uint b) {
  uint a0 = a & 0xffffu, a1 = a >> 16, b0 = b & 0xffffu, b1 = b >> 16;
  uint middle = a1 * b0 + ((a0 * b0) >> 16);
  return a1 * b1 + (middle >> 16) + ((a0 * b1 + (middle & 0xffffu)) >> 16);
}`,

  // A float's exponent is the place of its highest bit, if there are few enough bits to convert exactly.
  leadingZeros: `uint leadingZeros(uint a) {
  bool isWide = a > 0xffffu;
  uint exponent = U(float(int(IF(isWide, a >> 16, a)))) >> 23;
  return IF(a == 0u, 32u, IF(isWide, 142u, 158u) - exponent);
}`,

  // GLSL allows a division 2.5 ULP, so that floor(6.0 / 3.0) may be 1, and anything at all for a huge divisor.
  // This one takes the device's quotient of the significands as a guess. The remainder of that is small, so
  // 32-bit integers hold it exactly, and tell the correctly rounded result.
  exactQuotient: `uint exactQuotient(uint a, uint b) {
  uint x = a & 0x7fffffffu, y = b & 0x7fffffffu;
  int top = int(x & 0x7fffffu) | 0x800000, bottom = int(y & 0x7fffffu) | 0x800000;
  int exponent = int(x >> 23) - int(y >> 23) + 126 - int(top < bottom);
  top <<= int(top < bottom);
  int q = int(float(top) / float(bottom) * 8388608.0);
  int rest = int((uint(top) << 23) - uint(q) * uint(bottom));
  int correction = int(floor(float(rest) / float(bottom) + 0.5));
  rest = 2 * (rest - correction * bottom);
  q += correction + int(rest > bottom) - int(rest < -bottom);
  uint result = IF(exponent < 0, 0u, min((uint(min(exponent, 254)) << 23) + uint(q), 0x7f800000u));
  bool isHuge = OR(x == 0x7f800000u, y < 0x800000u), isTiny = OR(y == 0x7f800000u, x < 0x800000u);
  result = IF(isHuge, 0x7f800000u, IF(isTiny, 0u, result));
  return IF(OR(AND(isHuge, isTiny), max(x, y) > 0x7f800000u), 0x7fc00000u, result | ((a ^ b) & 0x80000000u));
}`,
};
