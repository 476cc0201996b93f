import type { CST, YAMLError } from 'yaml';
import { Composer, Lexer, LineCounter, Parser } from 'yaml';
import type { Finding } from './finding.ts';
import { MAX_DEPTH, OverLimit, tooDeep, Unreadable } from './limits.ts';
import type { Tree, TreeContext } from './tree.ts';
import { treeOf } from './tree.ts';

/** Beside the collections, the parser holds the document and the scalar that it is at. */
const MAX_PARSER_STACK = MAX_DEPTH + 2;

const SYNTAX_ADVICE: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'a tab indents this line. Use spaces.',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation of this line and the next, and quote a value that holds ": ".',
  MULTILINE_IMPLICIT_KEY: 'check the indentation, and that each key ends with a colon and a space.',
};

/** What comes along when a manifest is copied from a web page or a chat. */
function pastingAdvice(line: string): string | undefined {
  if (line.includes('\u00a0')) return 'this line holds a no-break space. Replace it with a plain one.';
  return line.startsWith('```') ? "remove Markdown's ``` lines." : undefined;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Objects that simply follow each other, as jq prints them. */
function splitJson(text: string): string[] | undefined {
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  const ends: number[] = [];
  let [depth, isInString] = [0, false];
  for (const { 0: token, index } of text.matchAll(/\\.|["{}]/g)) {
    if (token === '"') isInString = !isInString;
    else if (!isInString && token === '{') depth++;
    else if (!isInString && token === '}' && --depth === 0) ends.push(index + 1);
  }
  const pieces = ends.map((end, index) => text.slice(ends[index - 1], index === ends.length - 1 ? undefined : end));
  return pieces.length > 1 && pieces.every(isJson) ? pieces : undefined;
}

/** kubectl cuts the text before it parses any of it. The pieces keep every line break, for counting. */
const split = (text: string): string[] => splitJson(text) ?? text.split(/^---[ \t]*(?:#.*)?$/m);

/** Stops at the limit, before anything recurses. */
function* tokensOf(text: string, lines: LineCounter, lineAt: TreeContext['lineAt']): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_PARSER_STACK) throw tooDeep(lineAt(parser.offset));
  }
  yield* parser.end();
}

function parse(text: string, firstLine: number, context: Omit<TreeContext, 'lineAt'>): Tree | undefined {
  const lines = new LineCounter();
  const lineAt = (offset: number): number => firstLine + lines.linePos(offset).line - 1;
  const control = /[^\P{Cc}\t\n\x7f-\x9f]/u.exec(text);
  if (control) {
    const line = firstLine + text.slice(0, control.index).split('\n').length - 1;
    throw new Unreadable(line, 'holds a control character. Save the file as plain text, in UTF-8.');
  }
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, resolveKnownTags: false });
  const [document, another] = composer.compose(tokensOf(text, lines, lineAt), true, text.length);
  const [error] = document?.errors ?? [];
  if (error) {
    const written = text.split('\n')[lineAt(error.pos[0]) - firstLine] ?? '';
    const advice = pastingAdvice(written) ?? SYNTAX_ADVICE[error.code] ?? `${error.message.slice(0, 200)}.`;
    throw new Unreadable(lineAt(error.pos[0]), `not valid YAML or JSON: ${advice}`);
  }
  const stray = document?.directives.docStart ? document : another;
  if (stray)
    throw new Unreadable(lineAt(stray.range[0]), 'kubectl reads a document only after a line that holds --- alone.');
  const tree = document?.contents ? treeOf(document.contents, { ...context, lineAt }) : undefined;
  return tree?.value === null ? undefined : tree;
}

/** The documents of one file that are not empty. One that cannot be read does not hide the others. */
export function readDocuments(file: string, text: string): { trees: Tree[]; findings: Finding[] } {
  const trees: Tree[] = [];
  const findings: Finding[] = [];
  const context = {
    usage: { aliases: 0, aliasedSize: 0 },
    warn: (line: number, message: string) => void findings.push({ severity: 'warning', file, line, message }),
  };
  let line = 1;
  // Files that were joined keep their byte-order marks.
  for (const piece of split(text.replaceAll(/\r\n?/g, '\n').replaceAll(/^\uFEFF/gm, ''))) {
    try {
      const tree = piece.trim() === '' ? undefined : parse(piece, line, context);
      if (tree) trees.push(tree);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      findings.push({ severity: 'error', file, line: error.line, message: error.message });
      if (error instanceof OverLimit) break;
    }
    line += piece.split('\n').length - 1;
  }
  return { trees, findings };
}
