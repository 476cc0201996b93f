import { createConnection } from 'node:net';
import { createInterface } from 'node:readline';

export async function connect({ host, port }, signal) {
  const socket = createConnection({ host, port: Number(port), signal });
  const lines = createInterface(socket)
    .on('error', () => {})
    [Symbol.asyncIterator]();
  async function ask(command) {
    socket.write(`${command}\r\n`);
    return (await lines.next()).value;
  }
  return {
    async write(id) {
      await ask('add ledger 0 0 0\r\n');
      const answer = await ask(`append ledger 0 0 ${id.length + 1}\r\n${id} `);
      if (answer !== 'STORED') throw new Error(`memcached answered ${answer}`);
    },
    readAll: async () => ((await ask('get ledger')) === 'END' ? [] : (await lines.next()).value.split(' ')),
  };
}
