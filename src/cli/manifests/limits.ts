/** Also the most that the API server takes in one request. */
export const MAX_MIB = 3;
export const MAX_BYTES = MAX_MIB * 2 ** 20;
export const MAX_DEPTH = 64;
export const MAX_ALIASES = 1000;

/** The rest of a file, or of one document, cannot be read. */
export class Unreadable extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

/** It ends the reading of the whole file. */
export class OverLimit extends Unreadable {}

export const tooDeep = (line: number): OverLimit =>
  new OverLimit(line, `nested more than ${MAX_DEPTH} levels deep, which is the limit.`);
