type Operand = Long | number | string;

/** An unsigned 64-bit hash, with those methods of the `long` package that read, compare and reduce one. */
export class Long {
  readonly low: number;
  readonly high: number;
  readonly unsigned = true;

  constructor(value: bigint) {
    this.low = Number(BigInt.asIntN(32, value));
    this.high = Number(BigInt.asIntN(32, value >> 32n));
  }

  getLowBitsUnsigned(): number {
    return this.low >>> 0;
  }

  getHighBitsUnsigned(): number {
    return this.high >>> 0;
  }

  toBigInt(): bigint {
    return (BigInt(this.high >>> 0) << 32n) | BigInt(this.low >>> 0);
  }

  toNumber(): number {
    return Number(this.toBigInt());
  }

  toString(radix?: number): string {
    return this.toBigInt().toString(radix);
  }

  equals(other: Operand): boolean {
    return this.toBigInt() === BigInt(String(other));
  }

  modulo(divisor: Operand): Long {
    return new Long(this.toBigInt() % BigInt(String(divisor)));
  }

  mod(divisor: Operand): Long {
    return this.modulo(divisor);
  }
}
