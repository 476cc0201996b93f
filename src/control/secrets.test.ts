import { expect, test } from 'vitest';
import { encodeFields, passwordIn } from './secrets.ts';

const judged = (password) => passwordIn('own', { data: encodeFields({ password }) });

test.each([
  ['word\n', 'ends in a line break'],
  ['word\r\n', 'ends in a line break'],
  ['wo\0rd', 'with no NUL'],
  ['', 'has no password'],
])('the password %j is refused', (password, advice) => expect(judged(password).fault).toContain(advice));

test('any other text is a password as it is', () => expect(judged(' a\nb ü ')).toEqual({ password: ' a\nb ü ' }));
