import { readFileSync } from 'node:fs';
import { BUILT_IN_CLIENTS } from '../../../src/check/client.ts';
import { realEmqx } from '../../lab/images/emqx.ts';

export { connect } from '../../../src/check/clients/emqx.ts';

const real = realEmqx();

export const documents = {
  ...BUILT_IN_CLIENTS.emqx,
  'license.key': real ? readFileSync(real.licence, 'utf8') : 'stand-in licence',
};
