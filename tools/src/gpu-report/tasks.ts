// Work that is done in a process of its own, so that a crash or a hang loses nothing else.
import { fork } from 'node:child_process';
import { type CaseResult, runConformance } from '@isotensor/conformance';
import { messageOf } from '../command';
import { type Device, subjects } from './subjects';

/** The argument that makes this program carry out a task for its parent. */
export const TASK = '--task';

export interface Task {
  subject: string;
  /** Without this, the subject is only started. */
  conformance?: { only: string[]; runs?: number };
}

/** All that a task has told so far. */
export interface TaskState {
  device?: Device;
  cases: CaseResult[];
  total?: number;
  allowances?: readonly string[];
  isDone?: boolean;
  isOutOfTime?: boolean;
  error?: string;
}

const tell = (news: Partial<TaskState>): Promise<unknown> =>
  new Promise((resolve) => process.send?.(news, resolve));

/** The child's side. */
export async function carryOut({ subject, conformance }: Task): Promise<never> {
  process.on('disconnect', () => process.exit(1));
  try {
    const { backend, start } = subjects[subject];
    await tell({ device: (await start()).device });
    const onProgress = (result: CaseResult, _done: number, total: number): unknown =>
      tell({ cases: [result], total });
    const report = conformance && (await runConformance(backend, { ...conformance, onProgress }));
    await tell({ isDone: true, allowances: report?.allowances });
  } catch (thrown) {
    await tell({ error: messageOf(thrown) });
  }
  process.exit(0);
}

/** Fills `state` as the news comes in, and resolves when the process has gone. */
export function runTask(task: Task, state: TaskState, milliseconds: number): Promise<void> {
  const child = fork(__filename, [TASK, JSON.stringify(task)], { stdio: ['ignore', 2, 2, 'ipc'] });
  const timer = setTimeout(() => {
    state.isOutOfTime = true;
    child.kill('SIGKILL');
  }, milliseconds);
  child.on('message', ({ cases = [], ...news }: Partial<TaskState>) =>
    Object.assign(state, news).cases.push(...cases),
  );
  return new Promise((resolve) =>
    child.on('close', (status, signal) => {
      clearTimeout(timer);
      if (!state.isDone && !state.isOutOfTime)
        state.error ??= `Its process ended with ${signal ?? `status ${status}`}.`;
      resolve();
    }),
  );
}
