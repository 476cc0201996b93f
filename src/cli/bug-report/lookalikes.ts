/** What looks like a secret. No pattern runs far past its start, since a log may leave a quote open. */

export const HIDDEN = '[redacted]';

const WORD = String.raw`(?:pass(?:word|wd|phrase)?|pwd|secret|token|cookie|credentials?|authorization|licen[cs]e|(?:api|access|private|secret|licen[cs]e)[-_.]?key|[-_.]key|(?:master|primary)auth)`;
const SECRET_NAME = new RegExp(`${WORD}$`, 'i');

export const namesASecret = (name: string): boolean => SECRET_NAME.test(name);

const MOST = '{0,4096}';
/** Quoted, in JSON's quoted text too, or up to the next space. */
const VALUE = String.raw`(?:\\"(?:(?!\\").)${MOST}\\"|"(?:[^"\\\n]|\\.)${MOST}"|'(?:[^'\n]|'')${MOST}'|["']?(?:(?:Bearer|Basic|Token) )?[^\s"'&,;{[]{1,4096})`;

/** Each keeps its first group. */
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:[^]{0,16384}?(?=-----END)|[^]{0,4096})/g,
  /(:\/\/[^\s:/@"]{0,256}:)[^\s/"]{1,1024}(?=@)/g,
  /(:\/\/)[^\s:/@"]{1,1024}(?=@)/g,
  /(\bpassword\s{1,8}E?)(?:'(?:[^'\n]|''){0,4096}'?|(\$\w{0,63}\$).{0,4096}?\2)/gi,
  new RegExp(String.raw`(${WORD}\\?["']?[ \t]{0,64}[:=][ \t]{0,64})${VALUE}`, 'gi'),
  new RegExp(String.raw`((?:--[\w-]{0,63}${WORD}|\brequirepass|\bmasterauth|\bprimaryauth) )(?!-)${VALUE}`, 'gi'),
  /(\b(?:Bearer|Basic) )[\w.~+/=-]{8,4096}/g,
  /(SCRAM-SHA-256\$)\S{1,256}/g,
  /()\bAQ[A-Za-z0-9+/]{36}==/g,
];

export const withoutLookalikes = (text: string): string =>
  PATTERNS.reduce((rest, pattern) => rest.replace(pattern, `$1${HIDDEN}`), text);

/** What `withoutLookalikes` would hide, without its quotes. */
export const lookalikesIn = (text: string): string[] =>
  PATTERNS.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(([whole, kept = '']) =>
      whole.slice(kept.length).replaceAll(/^\\?["']|\\?["']$/g, ''),
    ),
  );
