// The options that several commands share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { BACKENDS } from './backends';
import { PIXEL_RANGES, type PhotoOptions } from './inputs/photo';

export interface CommonOptions {
  readonly json?: boolean;
  readonly import?: string[];
}

export interface ModelOptions extends CommonOptions {
  readonly signature?: string;
  readonly tag?: string[];
  readonly from?: string[];
  readonly to?: string[];
}

export interface InputOptions extends PhotoOptions {
  readonly input?: string[];
  readonly value?: string[];
  readonly shape?: string[];
}

export interface RunningOptions extends ModelOptions, InputOptions {
  readonly output?: string[];
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

function photoSize(text: string): number[] {
  const size = text.split(/[x×]/i);
  if (size.length !== 2) throw new InvalidArgumentError('Write it as in 640x480.');
  return size.map(positiveInteger);
}

export function backendOption(purpose: string): Option {
  return new Option('-b, --backend <name>', `${purpose}: ${BACKENDS.join(', ')}`);
}

export function withCommonOptions(command: Command): Command {
  return command
    .option('--json', 'print the result as JSON')
    .option('--import <module>', 'first import a module that registers ops or a backend', collect);
}

export function withModelOptions(command: Command): Command {
  return withCommonOptions(command)
    .argument('<model>', "a model's file, folder or URL")
    .optionsGroup('Model:')
    .option('--signature <name>', "a SavedModel's signature")
    .option('--tag <tag>', "a tag of the SavedModel's graph", collect)
    .option('--from <node>', 'cut a TensorFlow graph, so that this node is an input', collect)
    .option('--to <node>', 'cut a TensorFlow graph, so that this node is an output', collect);
}

/** @param makesUpInputs whether the command can do without the inputs that it is not given. */
export function withRunningOptions(command: Command, makesUpInputs: boolean): Command {
  withModelOptions(command)
    .option('--output <name>', 'compute only this output or inner node', collect)
    .optionsGroup('Inputs (the name may be left out if the model has one input):')
    .option(
      '-i, --input <name=file>',
      'a .npy, JSON, JPEG, PNG or text file; - is the standard input',
      collect,
    )
    .option('--value <name=value>', 'a number, a JSON array, or text', collect);
  if (makesUpInputs)
    command.option('--shape <name=sizes>', 'the shape of a made-up input: 1,3,48,320', collect);
  const ranges = new Option('--pixels <range>', 'default: 0..1 for a float input, and else 0..255');
  return command
    .optionsGroup('Photos:')
    .option('--size <WxH>', "resize to this, and not to the model's own size", photoSize)
    .addOption(ranges.choices(Object.keys(PIXEL_RANGES)))
    .option('--bgr', 'put blue first');
}
