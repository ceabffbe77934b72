import { StandIn } from '../../src/cuda-stand-in/stand-in';

const triple = (sizes) => [...[sizes].flat(), 1, 1].slice(0, 3);

/** A started stand-in, driven as a backend would drive it. A call that fails throws, with what was reported. */
export class Device {
  reports = [];

  constructor(settings = {}) {
    const report = (message) => this.reports.push(message);
    this.standIn = new StandIn({ memoryBytes: 2 ** 24, ptxFolder: undefined, report, ...settings });
    this.driver = this.standIn.openDriver();
    this.call('cuInit', 0);
    this.call('cuCtxSetCurrent', this.make('cuDevicePrimaryCtxRetain', 0));
    this.stream = this.make('cuStreamCreate', 1);
  }

  call(name, ...args) {
    const result = this.driver[name](...args);
    if (result) throw new Error(`${result} ${this.reports.join('\n')}`);
  }

  make(name, ...args) {
    const made = new BigUint64Array(1);
    this.call(name, made, ...args);
    return Number(made[0]);
  }

  pinned(bytes) {
    const address = this.make('cuMemHostAlloc', bytes, 0);
    return { address, buffer: this.driver.view(address, bytes) };
  }

  upload(array) {
    const { address, buffer } = this.pinned(array.byteLength);
    new array.constructor(buffer).set(array);
    const device = this.make('cuMemAlloc', array.byteLength);
    this.call('cuMemcpyHtoDAsync', device, address, array.byteLength, this.stream);
    return device;
  }

  download(device, array) {
    const { address, buffer } = this.pinned(array.byteLength);
    this.call('cuMemcpyDtoHAsync', address, device, array.byteLength, this.stream);
    this.call('cuStreamSynchronize', this.stream);
    array.set(new array.constructor(buffer));
    return array;
  }

  load(ptx) {
    return this.make('cuModuleLoadDataEx', ptx, 0, new Int32Array(), new BigUint64Array());
  }

  /** Queues a kernel whose parameters are all integers or addresses. */
  launch(module, name, { grid = 1, block = 1, shared = 0 }, ...values) {
    const { address, buffer } = this.pinned(16 * values.length + 8);
    const pointers = values.map((_, index) => address + 8 * (values.length + index));
    new BigInt64Array(buffer).set([...pointers, ...values].map(BigInt));
    const kernel = this.make('cuModuleGetFunction', module, name);
    this.call('cuLaunchKernel', kernel, ...triple(grid), ...triple(block), shared, this.stream, address, 0);
  }

  /** Runs a kernel on integers and typed arrays, and copies the arrays back. */
  run(module, name, shape, ...args) {
    const values = args.map((arg) => (typeof arg === 'number' ? arg : this.upload(arg)));
    this.launch(module, name, shape, ...values);
    this.call('cuStreamSynchronize', this.stream);
    args.forEach((arg, index) => typeof arg === 'number' || this.download(values[index], arg));
  }
}
