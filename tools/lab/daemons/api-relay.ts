// Runs in the control plane's network and relays a unix socket, which any namespace can open, to the API server.
import { rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { apiPort, controlPlaneAddress } from '../cluster/addresses.ts';
import { state } from '../paths.ts';

rmSync(state.apiSocket, { force: true });
createServer((client) => {
  const server = connect({ host: controlPlaneAddress, port: apiPort, noDelay: true });
  // A failure on one side closes the other, which is how the client learns of it.
  pipeline(client, server, client, () => {});
}).listen(state.apiSocket);
