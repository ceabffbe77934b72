import type { Calls } from './calls';
import type { Devices } from './devices';
import type { Driver } from './interfaces';
import { refuse } from './results';

type GraphCall = Extract<keyof Driver, `cuGraph${string}` | `cuStream${string}Capture`>;

/** A graph is the work that a stream was given while it was captured, with the parameters of that time. */
export function graphCalls(devices: Devices): Calls<Pick<Driver, GraphCall>> {
  return {
    cuStreamBeginCapture(handle, mode) {
      const stream = devices.context.streams.find(handle);
      if (stream.captured || mode < 0 || mode > 2) refuse('INVALID_VALUE', 'this capture cannot begin');
      stream.captured = [];
    },
    cuStreamEndCapture(handle, graph) {
      const stream = devices.context.streams.find(handle);
      const work = stream.captured ?? refuse('INVALID_VALUE', 'the stream is not being captured');
      stream.captured = undefined;
      graph[0] = devices.context.graphs.add(work);
    },
    cuGraphInstantiateWithFlags(executable, graph, flags) {
      if (flags) refuse('INVALID_VALUE', 'the flags must be 0');
      executable[0] = devices.context.executables.add([...devices.context.graphs.find(graph)]);
    },
    cuGraphLaunch(executable, handle) {
      const stream = devices.context.stream(handle);
      for (const work of devices.context.executables.find(executable)) stream.enqueue(work);
    },
    cuGraphDestroy: (graph) => devices.context.graphs.remove(graph),
    cuGraphExecDestroy: (executable) => devices.context.executables.remove(executable),
  };
}
