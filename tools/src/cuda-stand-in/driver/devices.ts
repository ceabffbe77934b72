import type { Settings } from '../settings';
import { Context } from './context';
import { Handles } from './handles';
import { refuse } from './results';

/** The driver's state in one thread of the host: the devices' primary contexts, and the current one. */
export class Devices {
  readonly contexts = new Handles<Context>('context');
  private initialised = false;
  private current = 0;

  constructor(private readonly settings: Settings) {}

  initialise(): void {
    if (this.settings.devices === 0) refuse('NO_DEVICE');
    this.initialised = true;
  }

  get count(): number {
    return this.initialised ? this.settings.devices : refuse('NOT_INITIALIZED', 'cuInit has not succeeded');
  }

  check(device: number): number {
    return device < this.count && device >= 0 ? device : refuse('INVALID_DEVICE');
  }

  retain(device: number): number {
    const handle = this.primaryOf(device) ?? Number(this.contexts.add(new Context(device, this.settings)));
    this.contexts.find(handle).holders++;
    return handle;
  }

  release(device: number): void {
    const handle = this.primaryOf(device) ?? refuse('INVALID_CONTEXT', 'the context is not retained');
    if (--this.contexts.find(handle).holders === 0) this.contexts.delete(handle);
  }

  makeCurrent(handle: number): void {
    if (handle !== 0 && !this.contexts.has(handle))
      refuse('INVALID_CONTEXT', `${handle} is not a live context`);
    this.current = handle;
  }

  /** The current context, even if a kernel has failed in it. */
  get anyContext(): Context {
    if (this.count > 0 && this.current === 0) refuse('INVALID_CONTEXT', 'no context is current');
    return this.contexts.get(this.current) ?? refuse('CONTEXT_IS_DESTROYED', 'the context has been released');
  }

  get context(): Context {
    const context = this.anyContext;
    context.check();
    return context;
  }

  private primaryOf(device: number): number | undefined {
    this.check(device);
    return [...this.contexts].find(([, context]) => context.device === device)?.[0];
  }
}
