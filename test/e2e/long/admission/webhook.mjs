// Reads its certificate from stdin, prints its port, and changes each pod that it is shown.
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';

const MIRROR = 'baton.local/mirror/';

function patchFor({ spec }) {
  const [engine] = spec.containers;
  if (spec.securityContext.runAsUser !== undefined || !engine.image.startsWith(MIRROR)) return undefined;
  const image = engine.image.slice(MIRROR.length);
  const proxy = {
    name: 'proxy',
    image,
    command: ['sh', '-c', 'trap exit TERM; sleep 3600 & wait'],
    securityContext: engine.securityContext,
  };
  return Object.entries({
    '/spec/containers/0/image': image,
    '/spec/containers/0/resources': { requests: { cpu: '10m' } },
    '/spec/containers/-': proxy,
    '/spec/securityContext/runAsUser': 1_000_650_000,
    '/spec/securityContext/fsGroup': 1_000_650_000,
  }).map(([path, value]) => ({ op: 'add', path, value }));
}

async function answer(incoming, outgoing) {
  const { apiVersion, kind, request } = await json(incoming);
  const patch = patchFor(request.object);
  const verdict = patch
    ? { allowed: true, patchType: 'JSONPatch', patch: btoa(JSON.stringify(patch)) }
    : { allowed: false };
  outgoing.setHeader('content-type', 'application/json');
  outgoing.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, ...verdict } }));
}

const server = createServer(await json(process.stdin), (incoming, outgoing) => void answer(incoming, outgoing));
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
