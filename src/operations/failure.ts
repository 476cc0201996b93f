/** Ends an Operation as Failed. A verb throws it from wherever it finds out. */
export class Failure extends Error {
  override readonly name = 'Failure';
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

export function orFailure<T>(attempt: () => T): T | Failure {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
