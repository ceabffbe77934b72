/** How far a load has come, in bytes of all of the model's files. */
export interface LoadProgress {
  /** The file that the latest bytes belong to, within the model's folder. */
  readonly file: string;
  readonly loaded: number;
  /** As far as it is known: it grows when one file tells of others. In the last report it equals `loaded`. */
  readonly total: number;
}

/** Adds up the files that are read side by side. */
export class ProgressMeter {
  private loaded = 0;
  private known = 0;
  private expected = 0;
  private last: LoadProgress | undefined;

  constructor(private readonly listener: ((progress: LoadProgress) => void) | undefined) {}

  /** So many bytes are still to come, in files that have not been opened. */
  expect(byteCount: number): void {
    this.expected = this.known + byteCount;
  }

  /** The function that follows one file. */
  follow(file: string): (loaded: number, size: number | undefined) => void {
    let [loadedBefore, sizeBefore] = [0, 0];
    return (loaded, claimed = 0) => {
      const size = Math.max(loaded, claimed);
      this.loaded += loaded - loadedBefore;
      this.known += size - sizeBefore;
      [loadedBefore, sizeBefore] = [loaded, size];
      this.report(file, Math.max(this.known, this.expected));
    };
  }

  finish(): void {
    if (this.last) this.report(this.last.file, this.loaded);
  }

  private report(file: string, total: number): void {
    if (this.last?.loaded === this.loaded && this.last.total === total) return;
    this.last = { file, loaded: this.loaded, total };
    this.listener?.(this.last);
  }
}
