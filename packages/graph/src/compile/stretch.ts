// A stretch is as many steps of a plan, one after the other, as can be traced: it ends before one that needs
// values or has effects. It holds for as long as what it reads has the same shapes.
import { type DataType, Tensor, type TensorSpec, tidy } from '@isotensor/core';
import { sameShape } from '@isotensor/core/backend';
import { withTracer } from '@isotensor/core/internal';
import type { DeviceContext } from '../device-context';
import { isSmall } from '../host-arithmetic';
import { prepare } from '../passes';
import type { Plan, Step } from '../plan';
import { awaited } from '../prune';
import { drive, type Frame, runSteps } from '../run-plan';
import { Resource, Scope, type SteadyState, type Value } from '../scope';
import type { ConstantPool } from './constant-pool';
import { fromPlanes, planesOf } from './nesting';
import type { PreparedProgram } from './prepared-program';
import { Recorder } from './recorder';
import type { Term } from './shaped-program';

/** Calls that are nested deeper are not traced through. Their blocks get stretches of their own. */
const MAX_CALL_DEPTH = 32;

/** What a variable held when the stretch was traced. With neither of the two, it was empty. */
interface Guard {
  readonly name: string;
  readonly spec?: TensorSpec;
  readonly state?: SteadyState;
}

/** What the stretch leaves in a variable: planes among the program's outputs, a resource, or nothing. */
interface Result {
  readonly name: string;
  readonly tensor?: { readonly dtype: DataType; readonly at: number };
  readonly resource?: Resource;
}

const valueOf = (scope: Scope, name: string): Value | undefined => scope.getVariable<Value>(name)?.value;

export const isConstantOf = ({ constants }: Plan, scope: Scope, name: string): boolean =>
  constants !== undefined && constants.getVariable(name) === scope.getVariable(name);

/** Where a tensor comes from: it is the same in every run, or comes into the stretch, or is computed in it. */
type Origin = 'constant' | 'input' | 'computed';

/** Whether it is worth trying to trace a step. */
export function isTraceable(
  { operator, desc, shortcut }: Step,
  scope: Scope,
  originOf: (name: string, tensor: Tensor) => Origin,
): boolean {
  if (!operator.isPure) return false;
  // Arithmetic on a few whole numbers, such as a loop's counter, is left to the host, unless a kernel of the
  // stretch has made one of them.
  let [areAllSmall, hasCounter] = [shortcut !== undefined, false];
  for (const name of awaited(desc)) {
    const value = valueOf(scope, name);
    if (value instanceof Resource && !(operator.passesResources && value.state?.isSteady)) return false;
    if (!(value instanceof Tensor)) continue;
    if (value.dtype === 'string' && originOf(name, value) !== 'constant') return false;
    areAllSmall &&= isSmall(value) && originOf(name, value) !== 'computed';
    hasCounter ||= areAllSmall && value.dtype !== 'float32' && originOf(name, value) === 'input';
  }
  return !(areAllSmall && hasCounter);
}

function holds({ spec, state }: Guard, value: Value | undefined): boolean {
  if (spec)
    return value instanceof Tensor && value.dtype === spec.dtype && sameShape(value.shape, spec.shape);
  return state ? value instanceof Resource && value.state === state : value === undefined;
}

export class Stretch {
  /** The position of the first step that is not part of it. */
  end: number;
  private readonly guards: Guard[] = [];
  /** What it has taken as constants although they could change. */
  private readonly states = new Set<SteadyState>();
  private readonly results: Result[] = [];
  private expired: readonly string[] = [];
  private readonly program: PreparedProgram;

  /** Traces from a step on, and changes nothing in the frame. */
  constructor(plan: Plan, start: number, frame: Frame, device: DeviceContext, pool: ConstantPool) {
    this.end = start;
    const recorder = new Recorder();
    const traced: Frame = { scope: new Scope(), someAreEmpty: frame.someAreEmpty };
    try {
      let [inputs, outputs]: Term[][] = [[], []];
      withTracer(recorder, () =>
        tidy(() => {
          inputs = this.traceSteps(plan, frame.scope, traced, device, recorder);
          outputs = this.collectResults(plan.steps.slice(start, this.end), traced.scope, recorder);
        }),
      );
      this.program = prepare({ inputs, ops: recorder.ops, outputs }, pool);
    } catch (error) {
      this.disposeResults();
      throw error;
    } finally {
      traced.scope.dispose();
      recorder.dispose();
    }
    this.program.claimConstants();
  }

  fits(scope: Scope): boolean {
    for (const guard of this.guards) if (!holds(guard, valueOf(scope, guard.name))) return false;
    for (const { isSteady } of this.states) if (!isSteady) return false;
    return this.program.isCurrent;
  }

  /** Does to the frame what its steps would do. If it throws, it has done nothing. */
  run(frame: Frame): void {
    const { scope } = frame;
    const tensors = tidy(() => {
      const inputs: Tensor[] = [];
      for (const { name, spec } of this.guards)
        if (spec) inputs.push(...planesOf(valueOf(scope, name) as Tensor));
      const outputs = this.program.run(inputs);
      return this.results.map(({ tensor }) => tensor && fromPlanes(tensor.dtype, outputs, tensor.at));
    });
    this.results.forEach(({ name, resource }, i) => {
      const [variable, value] = [scope.createVariable<Value>(name), tensors[i] ?? resource?.clone()];
      if (value) variable.store(value);
      else frame.someAreEmpty = true;
    });
    for (const name of this.expired) scope.getVariable(name)?.clear();
  }

  dispose(): void {
    this.disposeResults();
    this.program.dispose();
  }

  private disposeResults(): void {
    for (const { resource } of this.results.splice(0)) resource?.dispose();
  }

  /** @returns the inputs of the program. */
  private traceSteps(
    plan: Plan,
    outer: Scope,
    traced: Frame,
    device: DeviceContext,
    recorder: Recorder,
  ): Term[] {
    const { scope } = traced;
    const inputs: Term[] = [];
    const bringIn = (name: string): void => {
      const [variable, value] = [scope.createVariable<Value>(name), valueOf(outer, name)];
      variable.value = value;
      if (isConstantOf(plan, outer, name)) return;
      if (value instanceof Tensor) {
        if (value.dtype === 'string') throw new Error('strings are not traced');
        const planes = planesOf(value).map((plane) => recorder.input(plane));
        inputs.push(...planes);
        this.guards.push({ name, spec: { shape: [...value.shape], dtype: value.dtype } });
        variable.value = fromPlanes(
          value.dtype,
          planes.map((term) => recorder.tensorFor(term)),
        );
      } else this.guards.push({ name, state: value?.state });
    };
    const originOf = (_: string, tensor: Tensor): Origin => {
      const { isConstant, op } = recorder.termOf(tensor);
      return isConstant ? 'constant' : op ? 'computed' : 'input';
    };
    const vet = (step: Step, stepScope: Scope): void => {
      if (!isTraceable(step, stepScope, originOf)) throw new Error('the step cannot be traced');
      for (const name of step.operator.inputNames) {
        const value = valueOf(stepScope, name);
        if (value instanceof Resource) this.states.add(value.state as SteadyState);
      }
    };
    const run = { device, vet, maxDepth: MAX_CALL_DEPTH };

    for (; this.end < plan.steps.length; this.end++) {
      const step = plan.steps[this.end];
      const counts = [inputs.length, this.guards.length];
      try {
        for (const name of awaited(step.desc)) if (!scope.getVariable(name)) bringIn(name);
        drive(runSteps([{ ...step, expired: [] }], 0, 1, traced, run), run);
        const values = step.results.map((name) => valueOf(scope, name));
        if (values.some((value) => value instanceof Resource && !value.state?.isSteady)) {
          throw new Error('the step makes something that can change');
        }
      } catch {
        // The step is left to the executor, which also tells of whatever is wrong with it.
        [inputs.length, this.guards.length] = counts;
        break;
      }
    }
    return inputs;
  }

  /** @returns the outputs of the program. */
  private collectResults(steps: readonly Step[], scope: Scope, recorder: Recorder): Term[] {
    const expired = new Set(steps.flatMap((step) => step.expired));
    const outputs: Term[] = [];
    for (const name of steps.flatMap(({ results }) => results)) {
      if (expired.delete(name)) continue;
      const value = valueOf(scope, name);
      if (value instanceof Tensor) {
        this.results.push({ name, tensor: { dtype: value.dtype, at: outputs.length } });
        outputs.push(...planesOf(value).map((plane) => recorder.termOf(plane)));
      } else this.results.push({ name, resource: value?.clone() });
    }
    this.expired = [...expired];
    return outputs;
  }
}
