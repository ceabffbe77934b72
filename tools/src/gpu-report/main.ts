// The program in the archive that `npm run pack:gpu-report` makes.
import path from 'node:path';
import { SERVE, serveEngine } from '../bench/engine-process';
import { Stopwatch } from '../bench/stopwatch';
import { runCommand } from '../command';
import { HELP, parseOptions } from './options';
import { isSound, warningsOf } from './report';
import { subjects } from './subjects';
import { Survey } from './survey';
import { carryOut, TASK } from './tasks';
import { workloads } from './trials';

const QUICK_LIMIT_MS = 9 * 60_000;

void runCommand(async (args) => {
  if (args[0] === SERVE) return serveEngine(new Stopwatch(subjects, workloads));
  if (args[0] === TASK) return carryOut(JSON.parse(args[1]));
  const options = parseOptions(args);
  if (options.help) return console.log(HELP);
  if (options.python) process.env.ISOTENSOR_PYTHON = options.python;
  if (options.standIn) {
    process.env.ISOTENSOR_CUDA_DRIVER = path.join(__dirname, 'cuda-stand-in.cjs');
    process.env.ISOTENSOR_STAND_IN_BLAS = '1';
  }

  const survey = new Survey(options, args);
  const end = (): never => {
    const { findings } = survey;
    survey.save();
    console.log([...warningsOf(findings), `The report is in ${path.resolve(options.out)}`].join('\n'));
    process.exit(findings.isFinished && isSound(findings) ? 0 : 1);
  };
  process.on('SIGINT', end).on('SIGTERM', end);
  if (options.quick) setTimeout(end, QUICK_LIMIT_MS);
  await survey.run();
  end();
});
