/** Parameters arrive as text. No string in a catalogue reads as a number or a switch, so the text tells its type. */
export function typedValue(text: string): string | number | boolean {
  if (/^(true|false|on|off)$/.test(text)) return text === 'true' || text === 'on';
  return /^\d{1,16}$/.test(text) ? Number(text) : text;
}
