// Relays connections from one address to another. A unix socket at either end joins two networks without a route.
import { rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

/** Each is a socket's path, or HOST:PORT. */
function addressOf(text: string): { path: string } | { host: string; port: number } {
  const [host = '', port] = text.split(':');
  return port === undefined ? { path: text } : { host, port: Number(port) };
}

const [from = '', to = ''] = process.argv.slice(2);
const [entrance, exit] = [addressOf(from), addressOf(to)];

if ('path' in entrance) rmSync(entrance.path, { force: true });
const relay = createServer((client) => {
  // A failure on one side closes the other, which is how the client learns of it.
  pipeline(client, connect({ ...exit, noDelay: true }), client, () => {});
}).listen(entrance, () => console.log(`listening on ${JSON.stringify(relay.address())}`));
