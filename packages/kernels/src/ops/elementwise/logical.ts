import { Select } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { type Bool, select } from '../../language';
import * as math from '../../math';
import { binary, floatMap, linkable, unary } from './factories';

const choose = linkable('Select', ([condition, t, e], _, dtype) =>
  select(condition as Bool, t.to(dtype), e.to(dtype)),
);

binary('Equal', (a, b) => a.eq(b));
binary('NotEqual', (a, b) => a.ne(b));
binary('Less', (a, b) => a.lt(b));
binary('LessEqual', (a, b) => a.le(b));
binary('Greater', (a, b) => a.gt(b));
binary('GreaterEqual', (a, b) => a.ge(b));
floatMap('IsNan', math.isNaN);
floatMap('IsInf', math.isInf);
floatMap('IsFinite', math.isFinite);
unary('LogicalNot', (x) => x.not());
binary('LogicalAnd', (a, b) => a.and(b));
binary('LogicalOr', (a, b) => a.or(b));
binary('LogicalXor', (a, b) => a.xor(b));
binary('BitwiseAnd', (a, b) => a.and(b));
defineKernel(Select, ({ condition, t, e }, _, output) => choose(output, [condition, t, e]));
