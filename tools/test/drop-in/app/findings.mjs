/** What Human finds in a photo, in numbers that lie between -1 and 1. */
export async function findings(Human, config, pixels, shape) {
  const human = new Human({ ...config, cacheSensitivity: 0, object: { enabled: true } });
  await human.load();
  const { face, body, hand, object, error } = await human.detect(human.tf.tensor(pixels, shape, 'int32'));
  return {
    error,
    isOnItsBackend: human.tf.getBackend() === config.backend,
    faces: face.map(({ boxRaw, meshRaw, age, gender, emotion }) => ({
      boxRaw,
      meshRaw,
      centuries: age / 100,
      gender,
      emotion,
    })),
    bodies: body.map(({ keypoints }) => keypoints.map(({ part, positionRaw }) => ({ part, positionRaw }))),
    hands: hand.map(({ boxRaw, score }) => ({ boxRaw, score })),
    objects: object.map(({ label, score, boxRaw }) => ({ label, score, boxRaw })),
  };
}
