import { registerOpenOp, unregisterOp } from '@isotensor/models/internal';
import { dispose, keep, type Tensor } from '@isotensor/tfjs-core';

type Result = Tensor | Tensor[];

export interface GraphNode {
  inputs: Tensor[];
  attrs: Record<string, string | string[] | number | number[] | number[][] | boolean | boolean[] | Result>;
}

export type OpExecutor = (node: GraphNode) => Result | Promise<Result>;

/** What the asynchronous ops of one run have given so far, in the order of their calls. */
interface Attempt {
  readonly answers: Result[];
  position: number;
  /** The first call without an answer. It ends the attempt. */
  unanswered?: { execute: OpExecutor; node: GraphNode };
}

const executors = new Map<string, OpExecutor>();
const asynchronous = new WeakSet<OpExecutor>();
let attempt: Attempt | undefined;

/** TensorFlow.js hands over text in lower case. */
function lowered(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(lowered);
  return typeof value === 'string' ? value.toLowerCase() : value;
}

function call(name: string, node: GraphNode): Result {
  const execute = executors.get(name);
  if (!execute) throw new Error(`the op ${name} is no longer registered`);
  if (!asynchronous.has(execute)) {
    const result = execute(node);
    if (typeof (result as Promise<Result>)?.then !== 'function') return result as Result;
    // Its inputs are about to be freed, so this call is given up.
    (result as Promise<Result>).then(dispose, () => undefined);
    asynchronous.add(execute);
  }
  if (attempt) {
    const answer = attempt.answers[attempt.position++];
    if (answer) return answer;
    attempt.unanswered = { execute, node: { ...node, inputs: node.inputs.map((x) => keep(x.clone())) } };
  }
  throw new Error(`the op ${name} returns a promise: run the model with executeAsync or predictAsync`);
}

/** A run cannot pause. So it stops at an op that returns a promise, and starts again when that has its value. */
export async function withAsyncOps<T>(run: () => T): Promise<T> {
  const answers: Result[] = [];
  const lent: Tensor[] = [];
  try {
    for (;;) {
      const [outer, own]: [Attempt | undefined, Attempt] = [attempt, { answers, position: 0 }];
      try {
        attempt = own;
        return run();
      } catch (error) {
        if (!own.unanswered) throw error;
      } finally {
        attempt = outer;
      }
      const { execute, node } = own.unanswered;
      lent.push(...node.inputs);
      const answer = await execute(node);
      if (!answer) throw new Error('the promise of a registered op must give a tensor or a list of them');
      answers.push(answer);
    }
  } finally {
    dispose([...lent, ...answers.flat().filter((tensor) => !tensor?.kept)]);
  }
}

/**
 * Teaches the graph models that are loaded from now on an op, or replaces a built-in one.
 * @example registerOp('Swish', ({ inputs: [x] }) => x.mul(x.sigmoid()));
 */
export function registerOp(name: string, opFunc: OpExecutor): void {
  if (typeof opFunc !== 'function') throw new Error(`registerOp: expected a function for '${name}'`);
  if (!executors.has(name)) {
    registerOpenOp(name, (inputs, attrs) => {
      const entries = Object.entries(attrs).map(([key, value]) => [key, lowered(value)]);
      return call(name, { inputs, attrs: Object.fromEntries(entries) as GraphNode['attrs'] });
    });
  }
  executors.set(name, opFunc);
  if (Object.prototype.toString.call(opFunc) === '[object AsyncFunction]') asynchronous.add(opFunc);
}

/** Undoes `registerOp`. */
export function deregisterOp(name: string): void {
  if (executors.delete(name)) unregisterOp(name);
}
