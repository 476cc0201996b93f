/** Receives one line for each step, as the step begins. */
export type Progress = (message: string) => void;

/** Prints each step to stderr, with the seconds since this call. */
export function printProgress(): Progress {
  const start = performance.now();
  return (message) => console.error(`${((performance.now() - start) / 1000).toFixed(1).padStart(6)} s  ${message}`);
}
