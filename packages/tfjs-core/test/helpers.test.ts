// The helper namespaces give what the real ones give, on seeded random arguments.
import * as tf from '@isotensor/tfjs-core';
import fc from 'fast-check';
import { real } from './real';

const { constant, constantFrom, oneof, tuple } = fc;
const int = (min, max) => fc.integer({ min, max });
const list = (item, minLength, maxLength = minLength) => fc.array(item, { minLength, maxLength });
const optional = (item) => fc.option(item, { nil: undefined });
const upTo = (count) => [...Array(count).keys()];
const size = int(1, 4);
const shape = list(size, 0, 4);
const product = (sizes) => sizes.reduce((a, b) => a * b, 1);
const dtype = constantFrom('float32', 'int32', 'bool');
const anyDtype = oneof(dtype, constant('complex64'));
const info = (shape, dtype = 'float32') => ({ shape, dtype, rank: shape.length, size: product(shape) });
const floats = (length) => list(int(-9, 9), length).map((values) => Float32Array.from(values));
const permutation = (rank) => fc.shuffledSubarray(upTo(rank), { minLength: rank });
/** Arguments that depend on a shape of rank 1 or more. */
const shaped = (make) => list(size, 1, 4).chain((shape) => tuple(...make(shape, shape.length)));
const some = (rank) => fc.subarray(upTo(rank));

const perAxis = (rank, most) => oneof(int(1, most), list(int(1, most), rank));
const layout = constantFrom('channelsLast', 'channelsFirst');
const rounding = optional(constantFrom('floor', 'ceil', 'round'));
const named = constantFrom('same', 'valid');
const image = (rank) => list(int(6, 9), rank + 2);
const explicit = list(list(int(0, 2), 2), 4);
const blocks = shaped((shape) => [constant(shape), list(size, 1, 2), size, fc.boolean()]).filter(
  ([shape, block]) => block.length < shape.length,
);
const crops = list(list(int(0, 1), 2), 2);
const mask = int(0, 15);
const steps = (rank) => list(constantFrom(1, 2, -1, -2), rank);
const perAxisBound = shaped((shape, rank) => [
  mask,
  list(int(-5, 5), 0, rank),
  steps(rank),
  constant(shape),
  int(0, rank - 1),
  constantFrom(0, 1, 2),
]);
const elided = (first) =>
  tuple(int(0, 2), int(1, 2), int(0, 1)).chain(([at, count, after]) =>
    tuple(...first(at, count, at + 1 + after), list(size, at + count + after)),
  );
const scatter = tuple(list(size, 1, 3), list(size, 0, 2), int(1, 3), fc.boolean()).map(
  ([shape, places, depth, fit]) => ({
    shape,
    indices: info([...places, depth], 'int32'),
    updates: info(fit ? [...places, ...shape.slice(depth)] : [2, ...places]),
  }),
);
const labels = fc.shuffledSubarray([...'ijk']).map((picked) => picked.join(''));
const equation = tuple(list(labels, 1, 2), labels).map(([terms, result]) => [
  `${terms}->${result}`,
  terms.length,
]);
const boxes = int(0, 8).chain((count) =>
  tuple(
    list(int(0, 3), 4 * count).map((values) => Float32Array.from(values)),
    floats(count),
    int(0, 9),
    constantFrom(0, 0.25, 0.5, 1),
    constantFrom(-Infinity, 0, 2),
  ),
);
const followedBy = (first, last) => tuple(first, last).map(([args, one]) => [...args, one]);
const unknowable = oneof(size, constant(-1));

const CASES = {
  'util.arraysEqual': tuple(optional(shape), shape),
  'util.arraysEqualWithNull': tuple(list(fc.option(size), 0, 2), list(fc.option(size), 0, 2)),
  'util.assertShapesMatch': tuple(list(size, 0, 1), list(size, 0, 1)),
  'util.assertNonNegativeIntegerDimensions': tuple(list(constantFrom(0, 1, -1, 0.5), 0, 2)),
  'util.bytesPerElement': tuple(oneof(anyDtype, constant('string'))),
  'util.clamp': tuple(int(-3, 3), int(-3, 3), int(-3, 3)),
  'util.computeStrides': tuple(shape),
  'util.convertBackendValuesAndArrayBuffer': tuple(
    floats(2).map(({ buffer }) => buffer),
    dtype,
  ),
  'util.createScalarValue': tuple(int(-2, 2), dtype),
  'util.distSquared': tuple(floats(3), floats(3)),
  'util.getArrayFromDType': tuple(oneof(dtype, constant('string')), size),
  'util.getTypedArrayFromDType': tuple(dtype, size),
  'util.hasEncodingLoss': tuple(anyDtype, anyDtype),
  'util.indexToLoc': shape.chain((sizes) =>
    tuple(int(0, product(sizes) - 1), constant(sizes.length), constant(tf.util.computeStrides(sizes))),
  ),
  'util.inferDtype': tuple(
    constantFrom(1, 'a', [[true]], [], new Uint8Array(1), [new Int32Array(1)], new Float64Array(1)),
  ),
  'util.inferFromImplicitShape': tuple(list(int(-2, 3), 0, 3), int(0, 12)),
  'util.locToIndex': shaped((shape, rank) => [
    list(size, rank),
    constant(rank),
    constant(tf.util.computeStrides(shape)),
  ]),
  'util.makeOnesTypedArray': tuple(size, anyDtype),
  'util.makeZerosNestedTypedArray': tuple(shape, dtype),
  'util.nearestDivisor': tuple(int(1, 40), int(1, 50)),
  'util.nearestLargerEven': tuple(int(-5, 5)),
  'util.parseAxisParam': tuple(optional(oneof(int(-4, 4), list(int(-4, 4), 0, 2))), shape),
  'util.rightPad': tuple(fc.string(), int(0, 12)),
  'util.sizeToSquarishShape': tuple(int(1, 99)),
  'util.squeezeShape': list(int(1, 2), 0, 4).chain((shape) =>
    tuple(constant(shape), optional(some(shape.length))),
  ),
  'util.toNestedArray': tuple(shape, fc.boolean()).chain(([shape, isComplex]) =>
    tuple(constant(shape), floats(product(shape) * (isComplex ? 2 : 1)), constant(isComplex)),
  ),
  'util.toTypedArray': tuple(list(list(constantFrom(0, 0.4, 0.6, -2, NaN), 2), 0, 2), anyDtype),

  'broadcast_util.assertAndGetBroadcastShape': tuple(shape, shape),
  'broadcast_util.getBroadcastDims': tuple(shape, shape),
  'broadcast_util.getReductionAxes': tuple(shape, shape),
  'gather_util.prepareAndValidate': tuple(
    shape.map(info),
    shape.map((sizes) => info(sizes, 'int32')),
  ),
  'scatter_util.calculateShapes': scatter
    .filter(({ shape, indices }) => indices.rank < 2 || indices.shape.at(-1) <= shape.length)
    .map(({ shape, indices, updates }) => [updates, indices, shape]),
  'scatter_util.validateInput': scatter
    .filter(({ shape, indices }) => indices.rank < 2 || indices.shape.at(-1) <= shape.length)
    .map(({ shape, indices, updates }) => [updates, indices, shape]),

  'slice_util.assertParamsValid': tuple(list(size, 2).map(info), list(int(0, 1), 1, 2), list(size, 2)),
  'slice_util.computeFlatOffset': shaped((shape, rank) => [
    list(size, rank),
    constant(tf.util.computeStrides(shape)),
  ]),
  'slice_util.computeOutShape': tuple(list(size, 2), list(int(5, 9), 2), list(size, 2)),
  'slice_util.getNormalizedAxes': tuple(
    list(size, 3),
    constantFrom([], [0], [1]),
    int(0, 1),
    list(int(-3, 3), 2),
    list(int(-3, 3), 2),
    steps(2),
    mask,
    mask,
    constant(0),
  ),
  'slice_util.isSliceContinous': tuple(list(int(1, 2), 3), list(int(0, 1), 3), list(int(1, 2), 3)),
  'slice_util.maskToAxes': tuple(int(0, 99)),
  'slice_util.parseSliceParams': shaped((shape, rank) => [
    constant(info(shape)),
    oneof(int(-1, 2), list(int(0, 2), 0, rank)),
    optional(oneof(int(-2, 2), list(int(-1, 2), 0, rank))),
  ]),
  'slice_util.startForAxis': perAxisBound,
  'slice_util.stopForAxis': perAxisBound,
  'slice_util.stridesForAxis': tuple(steps(2), int(0, 3), mask),
  'slice_util.startIndicesWithElidedDims': elided((at, count, entries) => [
    mask,
    constant(at),
    constant(count),
    list(size, entries),
  ]),
  'slice_util.stopIndicesWithElidedDims': elided((at, count, entries) => [
    mask,
    constant(at),
    constant(count),
    list(int(-3, 5), entries),
  ]),
  'slice_util.stridesWithElidedDims': elided((at, count, entries) => [
    steps(entries),
    constant(at),
    constant(count),
  ]),

  'backend_util.assertAxesAreInnerMostDims': tuple(constant('op'), some(3), constant(3)),
  'backend_util.assertParamsConsistent': tuple(list(list(int(1, 2), 1, 2), 1, 3), int(-1, 2)),
  'backend_util.checkEinsumDimSizes': tuple(
    constant(3),
    constant([
      [0, 1],
      [1, 2],
    ]),
    list(list(int(1, 2), 2).map(info), 2),
  ),
  'backend_util.checkPadOnDimRoundingMode': tuple(
    constant('op'),
    oneof(named, constantFrom(1, 0.5), explicit),
    rounding,
  ),
  'backend_util.combineLocations': some(4).chain((axes) =>
    tuple(list(size, 4 - axes.length), list(size, axes.length), constant(axes)),
  ),
  'backend_util.combineRaggedTensorToTensorShapes': tuple(
    int(1, 2),
    optional(list(unknowable, 2, 4)),
    list(constant(-1), 1, 2),
  ),
  'backend_util.complexWithEvenIndex': tuple(int(0, 5).chain((count) => floats(2 * count))),
  'backend_util.complexWithOddIndex': tuple(int(0, 5).chain((count) => floats(2 * count))),
  'backend_util.computeConv2DInfo': tuple(
    image(2),
    list(int(1, 3), 4),
    perAxis(2, 3),
    perAxis(2, 2),
    oneof(named, explicit),
    rounding,
    fc.boolean(),
    layout,
  ),
  // In three dimensions the real ones pad by a negative amount where a stride is longer than the window.
  'backend_util.computeConv3DInfo': tuple(
    image(3),
    list(constant(3), 5),
    perAxis(3, 3),
    perAxis(3, 2),
    named,
    fc.boolean(),
    layout,
  ),
  'backend_util.computeDefaultPad': tuple(list(int(1, 9), 2), size, size, optional(size)),
  'backend_util.computeDilation2DInfo': tuple(
    image(2),
    list(int(1, 3), 3),
    perAxis(2, 3),
    named,
    constant('NHWC'),
    perAxis(2, 2),
  ),
  'backend_util.computeOptimalWindowSize': tuple(int(1, 500)),
  'backend_util.computeOutAndReduceShapes': shaped((shape, rank) => [constant(shape), some(rank)]),
  'backend_util.computeOutShape': tuple(list(list(size, 2), 1, 3), int(0, 1)),
  // With a numeric pad the real ones measure every axis by the window's first, so the windows are square.
  'backend_util.computePool2DInfo': tuple(
    image(2),
    int(1, 3),
    int(1, 3),
    int(1, 2),
    oneof(named, int(0, 2)),
    rounding,
    layout,
  ),
  'backend_util.computePool3DInfo': tuple(
    image(3),
    int(2, 3),
    int(1, 2),
    int(1, 2),
    oneof(named, int(0, 2)),
    constant(undefined),
    constantFrom('NDHWC', 'NCDHW'),
  ),
  'backend_util.convertConv2DDataFormat': tuple(constantFrom('NHWC', 'NCHW', 'HWC')),
  'backend_util.decodeEinsumEquation': equation,
  'backend_util.eitherStridesOrDilationsAreOne': tuple(perAxis(2, 2), perAxis(3, 2)),
  'backend_util.expandShapeToKeepDim': some(4).chain((axes) =>
    tuple(list(size, 4 - axes.length), constant(axes)),
  ),
  'backend_util.exponent': tuple(size, int(1, 9), fc.boolean()),
  'backend_util.exponents': tuple(constantFrom(2, 4, 6, 16), fc.boolean()),
  'backend_util.fromStringArrayToUint8': tuple(list(fc.string({ unit: 'grapheme' }), 0, 2)),
  'backend_util.getAxesPermutation': tuple(fc.shuffledSubarray(upTo(4)), constant(4)),
  'backend_util.getEinsumComputePath': tuple(fc.subarray([1, 2]), list(some(3), 1, 3)),
  'backend_util.getEinsumPermutation': tuple(constant(4), fc.shuffledSubarray(upTo(4))),
  'backend_util.getImageCenter': tuple(perAxis(2, 3), size, size),
  'backend_util.getInnerMostAxes': tuple(int(0, 3), int(3, 5)),
  'backend_util.getPermuted': tuple(int(5, 7), int(1, 2), fc.boolean()),
  'backend_util.getRaggedRank': tuple(list(int(0, 3), 0, 3)),
  'backend_util.getReshaped': blocks,
  'backend_util.getReshapedPermuted': blocks,
  'backend_util.getRowPartitionTypesHelper': tuple(
    list(constantFrom('ROW_SPLITS', 'FIRST_DIM_SIZE', 'OTHER'), 0, 3),
  ),
  'backend_util.getSliceBeginCoords': tuple(crops, int(1, 2)),
  'backend_util.getSliceSize': tuple(image(2), crops, int(1, 2)),
  'backend_util.getUndoAxesPermutation': tuple(permutation(4)),
  'backend_util.isIdentityPermutation': tuple(permutation(3)),
  'backend_util.mergeRealAndImagArrays': tuple(floats(3), int(2, 3).chain(floats)),
  'backend_util.prepareSplitSize': tuple(
    constant(info([6, 4])),
    oneof(size, tuple(size, int(-1, 3), int(-1, 3))),
    int(0, 1),
  ),
  'backend_util.shouldFuse': tuple(int(0, 2), constantFrom('linear', 'relu')),
  'backend_util.splitRealAndImagArrays': tuple(floats(6)),
  'backend_util.stridesOrDilationsArePositive': tuple(list(int(0, 2), 2)),
  'backend_util.validateDefaultValueShape': tuple(list(unknowable, 0, 2), list(unknowable, 1, 3)),
  'backend_util.segment_util.collectGatherOpShapeInfo': tuple(
    list(int(1, 2), 3).map(info),
    list(int(1, 2), 0, 3).map(info),
    int(0, 2),
    int(0, 2),
  ),
  'backend_util.segment_util.computeOutShape': tuple(shape, int(0, 3), size),
  'backend_util.segment_util.segOpComputeOptimalWindowSize': tuple(int(1, 500), int(1, 60)),

  'kernel_impls.nonMaxSuppressionV3Impl': boxes,
  'kernel_impls.nonMaxSuppressionV4Impl': followedBy(boxes, fc.boolean()),
  'kernel_impls.nonMaxSuppressionV5Impl': followedBy(boxes, constantFrom(0, 0.5)),
  'kernel_impls.whereImpl': list(size, 1, 3).chain((shape) =>
    tuple(constant(shape), list(int(0, 1), product(shape))),
  ),
};

/** Plain data, in which rounding and the sign of zero do not count. */
function plain(value) {
  if (typeof value === 'number') return Number(value.toPrecision(10)) + 0;
  if (typeof value !== 'object' || value === null) return value;
  if (value.dataSync) return plain([value.shape, value.dataSync()]);
  if (ArrayBuffer.isView(value)) return [value.constructor.name, ...Array.from(value, plain)];
  if (Array.isArray(value)) return Array.from(value, plain);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

function outcome(library, path, args) {
  const helper = path.split('.').reduce((namespace, name) => namespace[name], library);
  const copy = (value) => (Array.isArray(value) ? value.map(copy) : value);
  try {
    return { result: plain(helper(...copy(args))) };
  } catch (error) {
    return { refused: error.constructor.name };
  }
}

const agree = (args, check) => fc.assert(fc.property(args, check), { seed: 1, numRuns: 150 });

test.each(Object.keys(CASES))('%s', (path) => {
  agree(CASES[path], (args) => expect(outcome(tf, path, args)).toEqual(outcome(real, path, args)));
});

test('util.fingerPrint64', () => {
  agree(fc.uint8Array({ maxLength: 200, size: 'max' }), (bytes) => {
    const [ours, theirs] = [tf, real].map(({ util }) => util.fingerPrint64(bytes));
    expect({ ...ours }).toEqual({ ...theirs });
    expect(ours.modulo(1000).getLowBitsUnsigned()).toBe(theirs.modulo(1000).getLowBitsUnsigned());
    expect(tf.util.hexToLong(theirs.toString(16)).equals(ours)).toBe(true);
  });
});

test('slice_util.sliceInfo picks the elements that the real one picks', () => {
  const bounds = list(int(-3, 3), 2);
  const few = constantFrom(0, 0, 1, 2);
  const subscript = tuple(
    list(int(4, 5), 2, 3),
    bounds,
    bounds,
    steps(2),
    int(0, 3),
    int(0, 3),
    few,
    few,
    few,
  );
  const picked = ({ begin, end, strides, finalShape, finalShapeSparse }) => ({
    finalShape,
    finalShapeSparse,
    places: begin.map((start, axis) =>
      upTo(Math.max(0, Math.ceil((end[axis] - start) / strides[axis]))).map((i) => start + i * strides[axis]),
    ),
  });
  agree(subscript, (args) => {
    const theirs = outcome(real, 'slice_util.sliceInfo', args).result;
    // With both a new axis and a dropped one, the real `finalShapeSparse` has the wrong sizes.
    fc.pre(theirs !== undefined && !(args[7] && args[8]));
    const ours = tf.slice_util.sliceInfo(...args);
    expect(plain(picked(ours))).toEqual(picked(theirs));
    // These allow shortcuts, and ours sees some more of them.
    for (const flag of ['isIdentity', 'isSimpleSlice', 'sliceDim0'])
      expect(ours[flag] || !theirs[flag]).toBe(true);
  });
});

test('the constants are the same', () => {
  const constants = (namespace) =>
    Object.entries(namespace)
      .filter(([, value]) => typeof value === 'number')
      .sort();
  expect(constants(tf.backend_util)).toEqual(constants(real.backend_util));
  expect(tf.backend_util.RowPartitionType).toEqual(real.backend_util.RowPartitionType);
});
