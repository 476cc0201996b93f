import { z } from 'zod';
import { reference } from './schema.ts';

export const tlsMode = z.enum(['Preferred', 'Required', 'Disabled']);
export type TlsMode = z.infer<typeof tlsMode>;

export const DEFAULT_TLS_MODE = 'Preferred';

export const tls = z.object({
  mode: tlsMode
    .optional()
    .describe('Whether clients may (the default), must or cannot use TLS. A change restarts the members.'),
  secretName: reference
    .optional()
    .describe('A Secret with tls.crt, tls.key and ca.crt, and the label baton.dev/watch. By default Baton issues one.'),
});

/** How a driver's engine takes clients over TLS. */
export interface TlsTraits {
  scheme: string;
  query?: string;
  /** Given the port for clients without TLS. Unset if one port takes both. */
  portOf?: (plainPort: number) => number;
  /** Whether members see each other by the certificate that clients see. */
  isSeenByMembers?: boolean;
}

export interface ClientPorts {
  plain: number | undefined;
  secure: number | undefined;
}

export function clientPortsOf(traits: TlsTraits | undefined, port: number, mode: TlsMode | undefined): ClientPorts {
  if (!traits || mode === 'Disabled') return { plain: port, secure: undefined };
  return { plain: mode === 'Required' ? undefined : port, secure: traits.portOf?.(port) ?? port };
}
