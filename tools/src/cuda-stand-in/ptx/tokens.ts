import { PtxError } from './syntax';

const TOKEN = /\n|\/\/.*|\/\*[^]*?\*\/|"[^"\n]*"|\d+\.\d*(?:[eE][-+]?\d+)?|[\w$%.]+|\S/g;

/** A cursor over the words and punctuation of a PTX text. */
export class Tokens {
  private readonly tokens: string[] = [];
  private readonly lines: number[] = [];
  private at = 0;

  constructor(text: string) {
    let line = 1;
    for (const token of text.match(TOKEN) ?? []) {
      if (token === '\n') line++;
      else if (token[0] === '/' && token.length > 1) line += token.split('\n').length - 1;
      else {
        this.tokens.push(token);
        this.lines.push(line);
      }
    }
  }

  get line(): number {
    return this.lines[Math.min(this.at, this.lines.length - 1)] ?? 1;
  }

  /** The coming token, or an empty string at the end. */
  peek(ahead = 0): string {
    return this.tokens[this.at + ahead] ?? '';
  }

  accept(token: string): boolean {
    if (this.tokens[this.at] !== token) return false;
    this.at++;
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.unexpected(`'${token}'`);
  }

  take(pattern: RegExp, description: string): string {
    if (!pattern.test(this.peek())) this.unexpected(description);
    return this.tokens[this.at++];
  }

  /** One item or more, with commas between. */
  list<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  unexpected(wanted: string): never {
    throw new PtxError(
      this.line,
      `expected ${wanted}, found ${this.peek() ? `'${this.peek()}'` : 'the end'}`,
    );
  }
}
