// The `device_util` namespace.
import { sharedState } from '../shared-state';

const pretence = sharedState('mobile', (): { isMobile?: boolean } => ({}));

/** Fixes what `isMobile` says. `undefined` ends that. */
export function mockIsMobile(value: boolean | undefined): void {
  pretence.isMobile = value;
}

export function isMobile(nav: Navigator | undefined = globalThis.navigator): boolean {
  if (pretence.isMobile !== undefined) return pretence.isMobile;
  if (!nav) return false;
  const { product, userAgent, userAgentData } = nav as Navigator & { userAgentData?: { mobile: boolean } };
  if (product === 'ReactNative') return true;
  return userAgent ? /Mobi|iPhone|iPod|Opera Mini|Windows Phone/i.test(userAgent) : !!userAgentData?.mobile;
}

/** Whether this is a page or a Web Worker. */
export function isBrowser(): boolean {
  return globalThis.window?.document != null || 'WorkerGlobalScope' in globalThis;
}
