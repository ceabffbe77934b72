import fc from 'fast-check';
import { planOffsets, planPlaces } from '../src/replay/places';

const lifetime = fc
  .tuple(fc.nat(100), fc.nat(30), fc.nat(8))
  .map(([size, first, length]) => ({ size, first, last: first + length }));

test('every value has a place that is large enough, and shares it with none that is live', () => {
  const property = fc.property(
    fc.array(lifetime),
    fc.array(lifetime, { maxLength: 60 }),
    (ends, temporaries) => {
      const results = ends.map((result) => ({ ...result, last: Infinity }));
      const places = planPlaces(results, temporaries);
      expect(new Set(places.flatMap(({ tenants }) => tenants)).size).toBe(
        results.length + temporaries.length,
      );
      expect(
        results.every((result, i) => places[i].size === result.size && places[i].tenants.at(-1) === result),
      ).toBe(true);
      const fits = ({ size, tenants }) =>
        tenants.every((each, i) => each.size <= size && (i === 0 || tenants[i - 1].last < each.first));
      expect(places.every(fits)).toBe(true);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a chain needs one place beside its result's", () => {
  const chain = Array.from({ length: 1000 }, (_, i) => ({ size: 10, first: i, last: i + 1 }));
  expect(planPlaces([{ size: 10, first: 1000, last: Infinity }], chain)).toHaveLength(2);
});

test('in one block, no two values that are live together overlap', () => {
  const property = fc.property(fc.array(lifetime, { maxLength: 40 }), fc.nat(40), (temporaries, unshared) => {
    const places = planPlaces([], temporaries, unshared);
    const { offsets, size } = planOffsets(places);
    const laid = places.flatMap(({ tenants }, i) => tenants.map((each) => ({ ...each, at: offsets[i] })));
    const areApart = (a, b) => a.last < b.first || a.at + a.size <= b.at;
    expect(
      laid.every(
        (a) => a.at + a.size <= size && laid.every((b) => a === b || areApart(a, b) || areApart(b, a)),
      ),
    ).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test('in one block, small values share the room of a large one that is gone', () => {
  const small = [1, 2, 3, 4].map((first) => ({ size: 64, first, last: 5 }));
  expect(planOffsets(planPlaces([], [{ size: 256, first: 0, last: 0 }, ...small], 5)).size).toBe(256);
});
