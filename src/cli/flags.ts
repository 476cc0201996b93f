/** What the commands receive from the command line. Durations are in seconds. */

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

export interface WaitFlags extends OutputFlags {
  wait: boolean;
}

export interface SubmitFlags extends WaitFlags {
  dryRun?: true | 'client';
  timeout?: number;
}

export interface ResourceFlags {
  cpu?: string;
  memory?: string;
  cpuLimit?: string;
  memoryLimit?: string;
}

export interface MemberFlags extends ApiFlags {
  component?: string;
  member?: string;
}
