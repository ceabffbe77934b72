/** The path in ISOTENSOR_CHROMIUM, or else a Chromium on PATH. */
export function findChromium(): string | undefined;
