import './operators/blocks';
import './operators/control-flow';
import './operators/markers';

export { compile } from './compile/compile';
export type { Compiled } from './compile/compile';
export { DeviceContext } from './device-context';
export { Executor } from './executor';
export type { NodeEvent } from './node-watcher';
export { OpRegistry } from './op-registry';
export { Operator } from './operator';
export type { OpDesc, Program } from './program';
export { Resource, Scope } from './scope';
export type { ScopeVariable, SteadyState, Value } from './scope';
