const upTo = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);

/** `play` runs one of the scenes of sharing.ts. */
export function testSharing(play) {
  test.each([
    [undefined, 23, 'float32', upTo(23)],
    ['BR', 5, 'int32', [2, 0, 6, 4, 10]],
    ['A', 8, 'float32', [3, 7, 11, 15, 19, 23, 0, 0]],
  ])("the channels %s of an app's texture become a tensor", async (channels, size, dtype, values) => {
    expect(await play('fromTexture', channels, size, dtype)).toEqual(values);
  });

  test.each([
    ['float32', undefined, [2, 2], 7],
    ['int32', [2, 3], [2, 3], 15],
  ])('a tensor of %s becomes a texture of floats', async (dtype, asked, texShape, zeros) => {
    const texels = [...upTo(9, 1), ...new Array(zeros).fill(0)];
    expect(await play('toTexture', dtype, asked)).toEqual({ texShape, texels, last: 9, isDeleted: true });
  });

  test('what does not describe a texture is refused', async () => {
    const errors = [/getWebGlContext/, /whole numbers/, /each once/, /cannot hold 9/].map(
      expect.stringMatching,
    );
    expect(await play('refusals')).toEqual({ errors, leaked: 0 });
  });

  test("the app's state does not disturb tensors, and is put back", async () => {
    expect(await play('hostileState')).toEqual({ isRight: true, isRestored: true, error: 0 });
  });
}
