import { type Site, SITES } from './ceph/site.ts';
import type { CutFrom } from './cluster/link-faults.ts';

export const usage = `Usage: npm run lab -- VERB

  up [--bare]                 Start the lab, or repair it and load changed source. --bare leaves Baton out
  down                        Remove the lab and its data
  run CMD...                  Run CMD where kubectl and helm reach the lab
  node N CMD...               Run CMD in node N's network, where Services are reachable
  cut N [--from api|peers]    Drop node N's traffic
  loss N PERCENT              Drop that share of node N's packets. 0 ends it
  heal N                      End node N's cuts and packet loss
  power-off N, power-on N     Take node N's power away, or give it back
  api stop|start              Kill or start the API server
  add-node, remove-node N     Add a node, or lose one for good
  ui                          Start the dashboard, and print a URL that this machine can open
  s3 up|stop                  Start an S3 server for backups, or kill it and keep its data
  ceph up|down                Start two Ceph sites, a and b, or remove them and their data
  ceph a|b CMD...             Run one of Ceph's programs as that site's admin
  ceph stop a|b               Kill a site's daemons. \`ceph up\` brings them back`;

export type Invocation =
  | { verb: 'up'; bare: boolean }
  | { verb: 'help' | 'down' | 'add-node' | 'ui' }
  | { verb: 'api stop' | 'api start' | 's3 up' | 's3 stop' | 'ceph up' | 'ceph down' }
  | { verb: 'ceph'; site: Site; argv: string[] }
  | { verb: 'ceph stop'; site: Site }
  | { verb: 'run'; argv: string[] }
  | { verb: 'node'; node: number; argv: string[] }
  | { verb: 'cut'; node: number; from: CutFrom | undefined }
  | { verb: 'loss'; node: number; percent: number }
  | { verb: 'heal' | 'power-off' | 'power-on' | 'remove-node'; node: number };

/** Undefined when the words fit no line of the usage. */
export function parseArguments([verb = 'help', ...rest]: string[]): Invocation | undefined {
  const words = rest.join(' ');
  if (verb === 'help' || verb === '--help') return { verb: 'help' };
  if (verb === 'up' && ['', '--bare'].includes(words)) return { verb, bare: words === '--bare' };
  if ((verb === 'down' || verb === 'add-node' || verb === 'ui') && words === '') return { verb };
  if (verb === 'api' && (words === 'stop' || words === 'start')) return { verb: `api ${words}` };
  if (verb === 's3' && (words === 'up' || words === 'stop')) return { verb: `s3 ${words}` };
  if (verb === 'run' && rest.length > 0) return { verb, argv: rest };
  if (verb === 'ceph') return parseCephVerb(rest);
  const [number = '', ...more] = rest;
  return /^\d+$/.test(number) ? parseNodeVerb(verb, Number(number), more) : undefined;
}

function parseCephVerb([first, ...rest]: string[]): Invocation | undefined {
  if ((first === 'up' || first === 'down') && rest.length === 0) return { verb: `ceph ${first}` };
  const site = SITES.find((name) => name === (first === 'stop' ? rest.join(' ') : first));
  if (!site || rest.length === 0) return undefined;
  return first === 'stop' ? { verb: 'ceph stop', site } : { verb: 'ceph', site, argv: rest };
}

function parseNodeVerb(verb: string, node: number, rest: string[]): Invocation | undefined {
  const words = rest.join(' ');
  switch (verb) {
    case 'node':
      return rest.length > 0 ? { verb, node, argv: rest } : undefined;
    case 'cut': {
      const from = (['api', 'peers'] as const).find((side) => words.replace('=', ' ') === `--from ${side}`);
      return from || words === '' ? { verb, node, from } : undefined;
    }
    case 'loss':
      return /^\d+(\.\d+)?$/.test(words) ? { verb, node, percent: Number(words) } : undefined;
    case 'heal':
    case 'power-off':
    case 'power-on':
    case 'remove-node':
      return words === '' ? { verb, node } : undefined;
    default:
      return undefined;
  }
}
