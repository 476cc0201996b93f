/** What the commands receive from the command line. */

export interface ApiFlags {
  namespace?: string;
  context?: string;
  kubeconfig?: string;
  as?: string;
  asGroup?: string[];
  requestTimeout?: number;
}

export interface OutputFlags extends ApiFlags {
  output?: 'json' | 'yaml' | 'wide' | 'name';
}

export interface FileFlags extends OutputFlags {
  /** `-` is standard input. */
  filename: string[];
  recursive?: boolean;
}
