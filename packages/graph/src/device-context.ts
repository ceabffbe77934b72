import { getBackend } from '@isotensor/core';

/** Where operators run. Running on it leaves the active backend as it was. */
export class DeviceContext {
  /** @param backendName a registered backend. The active one, unless given. */
  constructor(readonly backendName: string = getBackend()) {}
}
