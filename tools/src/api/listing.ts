// Prints the exports of one package, and collects the types of its own that they mention.
import path from 'node:path';
import ts from 'typescript';

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
/** The declarations of TensorFlow.js's layers and data, which the drop-in passes on. Only their names are listed. */
const BOUND = /\/dist\/types\/(tfjs-[^/]+)\//;

/** A declaration without what users cannot see: comments, private members, and the file that a type lies in. */
function textOf(declaration: ts.Declaration): string {
  const text = printer.printNode(ts.EmitHint.Unspecified, declaration, declaration.getSourceFile());
  return `${ts.isVariableDeclaration(declaration) ? `const ${text};` : text}`
    .replace(/^(export )?(declare )?/, '')
    .replace(/import\(["'][^"']*["']\)\./g, '')
    .replace(/^ +(private (?!constructor)|#private).*\n/gm, '')
    .replace(/^( {4})+/gm, (indent) => ' '.repeat(indent.length / 2));
}

const isNamedType = (node: ts.Node): boolean =>
  ts.isInterfaceDeclaration(node) ||
  ts.isTypeAliasDeclaration(node) ||
  ts.isClassDeclaration(node) ||
  ts.isEnumDeclaration(node) ||
  // As `typeof f` mentions them.
  ts.isFunctionDeclaration(node) ||
  ts.isVariableDeclaration(node);

export class Listing {
  private readonly exported = new Set<ts.Symbol>();
  private readonly mentioned = new Set<ts.Symbol>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly folder: string,
  ) {}

  /** One text for each export, in the order of their names. */
  exportsOf(source: ts.SourceFile): string[] {
    const module = this.checker.getSymbolAtLocation(source);
    return module ? this.membersOf(module, '') : [];
  }

  /** The declarations that the exports so far depend on, and that are not among them. */
  reached(): string[] {
    const texts: string[] = [];
    // The set grows on the way.
    for (const symbol of this.mentioned) if (!this.exported.has(symbol)) texts.push(this.declare(symbol));
    return texts.sort();
  }

  private membersOf(module: ts.Symbol, prefix: string): string[] {
    const members = this.checker.getExportsOfModule(module).toSorted((a, b) => (a.name < b.name ? -1 : 1));
    return members.flatMap((member) => {
      const [name, symbol] = [prefix + member.name, this.resolve(member)];
      const origin = this.originOf(symbol);
      if (origin) return `${name} from ${origin}`;
      if (symbol.declarations?.some(ts.isSourceFile)) return this.membersOf(symbol, `${name}.`);
      const text = this.exported.has(symbol) ? `${symbol.name}, as above` : this.declare(symbol);
      this.exported.add(symbol);
      return name === symbol.name ? text : `${name} = ${text}`;
    });
  }

  private resolve(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  /** The package that declares a symbol, if that is another. */
  private originOf(symbol: ts.Symbol): string | undefined {
    const file = symbol.declarations?.[0]?.getSourceFile().fileName;
    if (!file) return 'nowhere';
    if (BOUND.test(file)) return `@tensorflow/${BOUND.exec(file)?.[1]}`;
    if (path.resolve(file).startsWith(this.folder + path.sep)) return undefined;
    return (
      /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(file)?.[1] ??
      `@isotensor/${/.*\/([^/]+)\/dist\//.exec(file)?.[1]}`
    );
  }

  private declare(symbol: ts.Symbol): string {
    const declarations = symbol.declarations ?? [];
    for (const declaration of declarations) this.noteMentions(declaration);
    return declarations.map(textOf).join('\n');
  }

  private noteMentions(node: ts.Node): void {
    const found = ts.isIdentifier(node) && this.checker.getSymbolAtLocation(node);
    const symbol = found && this.resolve(found);
    if (symbol && symbol.declarations?.some(isNamedType) && !this.originOf(symbol))
      this.mentioned.add(symbol);
    node.forEachChild((child) => this.noteMentions(child));
  }
}
