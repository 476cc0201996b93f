import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseHocon } from './hocon.ts';

test.each([
  ['', {}],
  ['a.b = 1 # one\na { c: on, d = 10s } // two', { a: { b: 1, c: 'on', d: '10s' } }],
  ['a = {b = 1}\na = 2', { a: 2 }],
  ['{ "a.b" = [1.5, true\n null, {c = "x # y"}] }', { 'a.b': [1.5, true, null, { c: 'x # y' }] }],
  ['a = "${clientid}\\n"', { a: '${clientid}\n' }],
  ['sql = """~\n  SELECT *\n    FROM "t"~"""', { sql: 'SELECT *\n  FROM "t"' }],
])('reads %j', (text, tree) => expect(parseHocon(text)).toEqual(tree));

test.each([
  ['a = 1\ninclude "/etc/passwd"', 'line 2: include is not supported'],
  ['a = ${HOME}', '${...} is not supported'],
  ['bind = 0.0.0.0:1883', 'Put quotes around'],
  ['a { b = 1', 'a } is missing'],
  ['a = [1', 'a value is expected'],
  ['a = "\\q"', 'unknown escape'],
  [`a = ${'['.repeat(10_000)}`, 'nested too deeply'],
])('refuses a document (%#)', (text, words) => expect(() => parseHocon(text)).toThrow(words));

test('any text stays text, and no key reaches a prototype', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(parseHocon(`a = ${JSON.stringify(text)}`)).toEqual({ a: text });
    }),
  );
  expect(Object.keys(parseHocon('__proto__.polluted = 1'))).toEqual(['__proto__']);
});
