import {
  type DataId,
  engine,
  KernelBackend,
  type KernelFunc,
  type NamedAttrs,
  type NamedTensors,
  type Tensor,
  type TensorInfo,
  type TensorSpec,
  tidy,
  type TypedArray,
  type Variable,
} from '@isotensor/core';
import { adopt, fail, type Filled, getOpDefinition, sameShape, type Slots } from '@isotensor/core/backend';
import {
  CachedTensor,
  decomposingKernels,
  type HostEffect,
  type PreparableKernel,
  settle,
  type Tracer,
  untraced,
} from '@isotensor/core/internal';
import { evaluate } from './evaluate';
import { constantKey, isConstantTensor } from './keys';
import { inferredOp, mapOperands, operandsOf, type ShapedOp, shapedOp, Term } from './shaped-program';

/** The passes fuse these again, with whatever else lies around them. */
const TAKEN_APART = new Set(['FusedBatchNorm', '_FusedMatMul', 'FusedElementwise']);

/** These too, but for the usual ones, which `reopenConvolutions` takes apart only where that can gain. */
const FUSED_CONVOLUTIONS = new Set(['FusedConv2D', 'FusedDepthwiseConv2D']);

const isUsual = ({ scale, residual }: NamedTensors, { dataFormat, activation, links }: NamedAttrs): boolean =>
  dataFormat === 'NHWC' && !scale && !residual && !links && /^(linear|relu6?)$/.test(activation as string);

/** A constant up to this size is computed for whoever only peeks at it, as shape arithmetic does. */
const MAX_PEEKED = 64;

/** The buffer of a traced tensor. */
class Placeholder {
  constructor(readonly term: Term) {}
}

const isReal = ({ dtype }: TensorSpec): boolean => dtype !== 'string' && dtype !== 'complex64';

/** The caller is free to reuse its arrays. */
const copied = (value: unknown): unknown => (Array.isArray(value) ? value.map(copied) : value);

/** Stands in for the backend, and notes down the ops that reach it. */
export class Recorder extends KernelBackend implements Tracer {
  readonly ops: ShapedOp[] = [];
  private readonly captured = new Map<string, Term>();
  /** Spares a weight that is used often its key. */
  private readonly seen = new WeakMap<Tensor, Term>();
  /** The terms whose tensors are this recorder's to dispose. */
  private readonly holders: Term[] = [];
  private readonly live = new Set<Placeholder>();
  private isOver = false;

  /** A term whose value differs from run to run, and is `first` in the first. */
  input(first: Tensor): Term {
    return this.hold(new Term(first, false), first);
  }

  /** A tensor that stands for a term. */
  tensorFor(term: Term): Tensor {
    return adopt(this.infoFor(term));
  }

  /** The term of a real or string tensor. One that was not traced is captured as a constant. */
  termOf(tensor: Tensor): Term {
    const { dataId } = tensor;
    // A constant that outlived its own trace has values by now.
    if (!(dataId instanceof Placeholder) || (dataId.term.isConstant && !this.live.has(dataId))) {
      const known = this.seen.get(tensor);
      if (known) return known;
      const key = constantKey(tensor);
      const term = this.captured.get(key) ?? this.hold(new Term(tensor, true), tensor);
      this.captured.set(key, term);
      if (isConstantTensor(tensor)) this.seen.set(tensor, term);
      return term;
    }
    if (!this.live.has(dataId)) this.refuseEscaped();
    if (sameShape(dataId.term.shape, tensor.shape)) return dataId.term;
    return this.add(inferredOp('Reshape', { x: dataId.term }, { shape: [...tensor.shape] }))[0];
  }

  add(op: ShapedOp): readonly Term[] {
    this.ops.push(op);
    return op.outputs;
  }

  kernelFor(name: string, kernel: PreparableKernel | undefined): KernelFunc | undefined {
    const { decompose, check, infer } = getOpDefinition(name)?.config ?? {};
    const isOurs = kernel?.prepare !== undefined;
    const isPlainer = !kernel || decomposingKernels.has(kernel) || (isOurs && TAKEN_APART.has(name));
    // An op that checks values stays whole, so that every run checks them.
    if (decompose ? isPlainer && !(check && infer) : !kernel) return undefined;
    return ({ inputs, attrs }) =>
      isOurs && decompose && FUSED_CONVOLUTIONS.has(name) && !isUsual(inputs, attrs)
        ? decompose(inputs as Filled<Slots>, attrs, name)
        : this.record(name, isOurs ? name : '', inputs, attrs);
  }

  hostNumber(_read: () => number): Tensor {
    return fail('an optimizer cannot be traced here');
  }

  hostEffect(_effect: HostEffect): void {
    fail('an optimizer cannot be traced here');
  }

  created(_variable: Variable): void {
    fail('a variable cannot be made here');
  }

  readSync(dataId: DataId): TypedArray {
    const { term } = dataId as Placeholder;
    if (this.isOver) this.refuseEscaped();
    if (!term.isConstant) {
      fail(
        `the values of a traced tensor (${term.dtype} [${term.shape}]) cannot be read inside compile, since ` +
          'they differ from call to call. Return the tensor and read it outside, or choose with where.',
      );
    }
    if (!term.tensor) tidy(() => void this.hold(term, evaluate([term])[0]));
    return (term.tensor as Tensor).dataSync();
  }

  peek(dataId: DataId): TypedArray | undefined {
    const { isConstant, size } = (dataId as Placeholder).term;
    return isConstant && size <= MAX_PEEKED && !this.isOver ? this.readSync(dataId) : undefined;
  }

  disposeData(dataId: DataId): void {
    this.live.delete(dataId as Placeholder);
  }

  numDataIds(): number {
    return this.live.size;
  }

  dispose(): void {
    // A constant that the function has kept for later must outlive the trace.
    if (this.live.size > 0) settle(this, (dataId) => (dataId as Placeholder).term.isConstant);
    this.isOver = true;
    for (const term of this.holders.splice(0)) {
      term.tensor?.dispose();
      term.tensor = undefined;
    }
  }

  private refuseEscaped(): never {
    return fail(
      'this tensor was kept from inside a compiled function, and has no values. Return it instead.',
    );
  }

  private hold(term: Term, value: Tensor): Term {
    term.tensor = new CachedTensor(value);
    this.holders.push(term);
    return term;
  }

  private infoFor(term: Term): TensorInfo {
    const dataId = new Placeholder(term);
    this.live.add(dataId);
    return { dataId, shape: term.shape, dtype: term.dtype };
  }

  private record(
    name: string,
    type: string,
    tensors: NamedTensors,
    given: NamedAttrs,
  ): TensorInfo | TensorInfo[] {
    const definition = getOpDefinition(name);
    if (operandsOf(tensors).some(({ dtype }) => dtype === 'complex64')) {
      fail(`the kernel '${name}' cannot be compiled with complex inputs`);
    }
    const inputs = mapOperands(tensors, (tensor) => this.termOf(tensor));
    const operands = operandsOf(inputs);
    const attrs = { ...given };
    for (const key in attrs) attrs[key] = copied(attrs[key]);
    const runNow = (): Tensor | Tensor[] => {
      const values = evaluate(operands).reverse();
      const filled = mapOperands(inputs, () => values.pop() as Tensor);
      return untraced(() => engine().runKernel<Tensor | Tensor[]>(name, filled, attrs));
    };

    // Only a run tells what a kernel without a definition gives. Later runs check that this holds.
    const specs = definition ? definition.config.infer?.(tensors as Filled<Slots>, attrs) : runNow();
    if (!specs || !operands.every(isReal) || !(Array.isArray(specs) ? specs.every(isReal) : isReal(specs))) {
      if (operands.every(({ isConstant }) => isConstant)) return runNow();
      const why = specs ? 'works on strings' : 'gives a shape that depends on values';
      fail(`${name} ${why}, so it cannot run inside compile. Call it outside, on what the function returns.`);
    }
    const isRandom = definition?.config.attrs?.seed !== undefined && attrs.seed == null;
    const isPure = definition !== undefined && !isRandom && (type !== '' || operands.length > 0);
    const infos = this.add(shapedOp({ name, type, inputs, attrs, isPure }, specs)).map((y) =>
      this.infoFor(y),
    );
    return Array.isArray(specs) ? infos : infos[0];
  }
}
