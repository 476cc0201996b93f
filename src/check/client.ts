/** The fields of the application's Secret. */
export interface Credentials extends Partial<Record<string, string>> {
  host: string;
  port: string;
}

export interface Connection {
  /** Makes the place that ids are kept in, unless it exists. */
  prepare?(): Promise<unknown>;
  /** Resolves once the engine has acknowledged the id, with the name of the member that did so if it can tell. */
  write(id: string): Promise<string | void>;
  /** Every stored id. It must see all that was acknowledged before the call. */
  readAll(): Promise<string[]>;
}

/** What a client module exports. It needs no deadlines and must not retry: a failed connection is given up. */
export interface LedgerClient {
  /** What the Cluster on trial needs in a Secret of its `configFrom`, such as a licence. */
  documents?: Record<string, string>;
  /** The signal aborts when the connection is given up, and it must then close. */
  connect(credentials: Credentials, signal: AbortSignal): Promise<Connection>;
  /** Whether this error of `write` proves that the id was not stored. */
  isRefusal?(error: unknown): boolean;
}

/** The drivers that Baton has a client for, each with what its Cluster on trial needs in `configFrom`. */
export const BUILT_IN_CLIENTS = {
  emqx: { 'license.key': 'evaluation', 'ledger.conf': 'retainer.delivery_rate = infinity' },
  etcd: undefined,
  nats: undefined,
  postgres: undefined,
  valkey: undefined,
};
export type ClientName = keyof typeof BUILT_IN_CLIENTS;

/** Set where the Secret's `uri` asks for TLS. */
export function tlsOf({
  uri = '',
  host,
  'ca.crt': ca,
}: Credentials): { ca: string | undefined; servername: string } | undefined {
  return /^(https|mqtts|rediss|tls):|\?sslmode=/.test(uri) ? { ca, servername: host } : undefined;
}
