// What the packages export, with their doc comments, as plain data.
import path from 'node:path';
import ts from 'typescript';
import { root } from '../repository';

export interface Item {
  readonly name: string;
  /** Where it is declared, from the repository's root. */
  readonly file: string;
  readonly isType: boolean;
  /** Its signatures, or its type. */
  readonly forms: readonly string[];
  readonly doc: string;
  readonly examples: readonly string[];
  readonly members: readonly Item[];
}

/** The drop-ins have the API of TensorFlow.js, `full` that of its package, and the rest serve only our own code. */
const NOT_DESCRIBED = /tfjs|\/(internal|gpu|cli|full)\b/;
const IN_FULL = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
const { SymbolFlags } = ts;

/** Source text without its comments, on one line. */
function inLine(text: string): string {
  return text
    .replace(/\/\*.*?\*\/|\/\/ .*?$/gms, '')
    .replace(/\s+/g, ' ')
    .replace(/([(<[]) |,? ([)\]])|,? (>)(?![ =])/g, '$1$2$3')
    .trim();
}

function isOpen(declaration: ts.Declaration): boolean {
  const isInternal = ts.getJSDocTags(declaration).some(({ tagName }) => tagName.text === 'internal');
  return (
    !isInternal &&
    !(ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier)
  );
}

function isPublic({ name, declarations = [] }: ts.Symbol): boolean {
  return declarations.length > 0 && !/^(#|__)/.test(name) && declarations.every(isOpen);
}

class Reader {
  constructor(private readonly checker: ts.TypeChecker) {}

  /** A namespace gives its members, under dotted names. */
  itemsOf(exported: ts.Symbol, prefix = ''): Item[] {
    const { checker } = this;
    const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const name = prefix + exported.name;
    if (symbol.flags & SymbolFlags.Module)
      return checker.getExportsOfModule(symbol).flatMap((member) => this.itemsOf(member, `${name}.`));
    return isPublic(symbol) ? [this.item(symbol, name, this.membersOf(symbol))] : [];
  }

  private item(symbol: ts.Symbol, name: string, members: Item[] = []): Item {
    const tags = symbol.getJsDocTags(this.checker);
    const texts = (tag: string): string[] =>
      tags.filter((each) => each.name === tag).map(({ text }) => ts.displayPartsToString(text).trim());
    const [declaration] = symbol.declarations as ts.Declaration[];
    const doc = [
      ts.displayPartsToString(symbol.getDocumentationComment(this.checker)),
      ...(ts.isParameter(declaration) ? [] : texts('param')).map((text) => text.replace(/^(\S+) /, '`$1`: ')),
      ...texts('returns').map((text) => `Returns ${text}`),
    ];
    return {
      name,
      file: path.relative(root, declaration.getSourceFile().fileName).replaceAll(path.sep, '/'),
      isType: !(symbol.flags & SymbolFlags.Value),
      forms: this.formsOf(symbol, name, declaration).map(inLine),
      doc: doc.filter(Boolean).join(' ').replace(/\s+/g, ' '),
      examples: texts('example'),
      members,
    };
  }

  private formsOf(symbol: ts.Symbol, name: string, declaration: ts.Declaration): string[] {
    const { checker } = this;
    if (ts.isTypeAliasDeclaration(declaration) || ts.isEnumDeclaration(declaration))
      return [
        declaration
          .getText()
          .replace(/^export |;$/g, '')
          .replace(symbol.name, name),
      ];
    if (ts.isClassDeclaration(declaration) || ts.isInterfaceDeclaration(declaration)) {
      const head = declaration
        .getSourceFile()
        .text.slice(declaration.getStart(), declaration.members.pos - 1);
      const made = [...declaration.members].filter(ts.isConstructorDeclaration).filter(isOpen);
      const parameters = ({ parameters }: ts.ConstructorDeclaration): string =>
        parameters.map((each) => each.getText().replace(/\b(private|protected|readonly) /g, '')).join(', ');
      return [head.replace(/^export /, ''), ...made.map((each) => `new ${name}(${parameters(each)})`)];
    }
    const type = checker.getTypeOfSymbol(symbol);
    const optional = symbol.flags & SymbolFlags.Optional ? '?' : '';
    const signatures = (optional ? type.getNonNullableType() : type).getCallSignatures();
    if (signatures.length > 0) return signatures.map((each) => name + optional + this.signatureText(each));
    const written = (declaration as ts.PropertySignature).type?.getText();
    return [`${name}${optional}: ${written ?? checker.typeToString(type, undefined, IN_FULL)}`];
  }

  /** As it was written, which keeps the defaults, unless a generic function made it. */
  private signatureText(signature: ts.Signature): string {
    const { typeParameters, parameters, type } = signature.getDeclaration();
    if (!type || ('target' in signature && signature.target))
      return this.checker.signatureToString(signature, undefined, IN_FULL);
    const list = (nodes: readonly ts.Node[]): string => nodes.map((node) => node.getText()).join(', ');
    return `${typeParameters ? `<${list(typeParameters)}>` : ''}(${list(parameters)}): ${type.getText()}`;
  }

  /** Its own, and not those that it inherits. */
  private membersOf(symbol: ts.Symbol): Item[] {
    const { checker } = this;
    const type = checker.getTypeOfSymbol(symbol);
    const isTable = symbol.flags & SymbolFlags.Variable && type.symbol?.flags & SymbolFlags.ObjectLiteral;
    const described = (members: Iterable<ts.Symbol>, prefix = ''): Item[] =>
      [...members]
        .filter((member) => isPublic(member) && !(member.flags & SymbolFlags.TypeParameter))
        .map((member) => this.item(member, prefix + member.name));
    if (isTable) return described(type.getProperties());
    if (!(symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface))) return [];
    return [
      ...described(symbol.exports?.values() ?? [], 'static '),
      ...described(symbol.members?.values() ?? []),
    ];
  }
}

/** By the name that they are imported from. */
export function readExports(): Map<string, Item[]> {
  const { config } = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const entries = Object.entries(options.paths ?? {})
    .filter(([name]) => !NOT_DESCRIBED.test(name))
    .map(([name, [file]]) => [name, path.join(root, file)]);
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    options,
  );
  const checker = program.getTypeChecker();
  const reader = new Reader(checker);
  return new Map(
    entries.map(([name, file]) => {
      const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile) as ts.Symbol;
      return [name, checker.getExportsOfModule(module).flatMap((symbol) => reader.itemsOf(symbol))];
    }),
  );
}
