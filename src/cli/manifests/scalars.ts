/** kubectl follows neither YAML 1.1 nor 1.2: `no` is false and `010` is 8, but `1:30` and dates are text. */

const NULL = /^(|~|null|Null|NULL)$/;
const TRUE = /^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const OCTAL = /^0[0-7]+$/;
const PREFIXED = /^0(x[0-9a-f]+|o[0-7]+|b[01]+)$/i;
const DECIMAL = /^(\.[0-9]+|[0-9]+(\.[0-9]*)?)(e[-+]?[0-9]+)?$/i;

function numberOf(text: string): number | undefined {
  if (!/^[-+.0-9]/.test(text)) return undefined;
  const digits = text.replaceAll('_', '').replace(/^[-+]/, '');
  const sign = text.startsWith('-') ? -1 : 1;
  if (OCTAL.test(digits)) return sign * parseInt(digits, 8);
  const isNumber = (PREFIXED.test(digits) || DECIMAL.test(digits)) && Number.isFinite(Number(digits));
  return isNumber ? sign * Number(digits) : undefined;
}

/** What kubectl makes of a scalar without quotes. */
export function plainValueOf(text: string): string | number | boolean | null {
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  return NOT_FINITE.test(text) ? NaN : (numberOf(text) ?? text);
}
