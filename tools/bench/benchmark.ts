export interface Settings {
  runs: number;
  /** Whether a part with this name was asked for. */
  includes: (name: string) => boolean;
  isWhole: boolean;
  say: (line: string) => void;
}

/** Gives whether all went as it must, such as that no write was lost. */
export type Benchmark = (settings: Settings) => Promise<boolean>;
