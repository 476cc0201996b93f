// Reading and changing the cluster's configuration. Roots are checked together and then applied one by one, so a
// refusal can leave some in force.
import { parseHocon } from '../../../src/engines/emqx/hocon.ts';
import { merged } from '../../../src/engines/emqx/tree.ts';
import { badRequest, refusal, reply, route } from './api.ts';
import { boot } from './boot.ts';
import { write } from './cluster.ts';
import { faultOfLicence, licenceSetting } from './licence.ts';
import { tryListeners } from './listeners.ts';
import { faultsOf, isRoot } from './schema.ts';
import { get } from './table.ts';

const refused = (errors) => reply(400, { errors });

function inForce(root) {
  if (root === 'license') return { license: { key: licenceSetting() } };
  return merged({ [root]: get(`conf/${root}`) ?? {} }, boot[root] ? { [root]: boot[root] } : {});
}

function readOnlyKeysIn({ node, rpc, cluster = {} }) {
  const ofCluster = Object.keys(cluster).filter((key) => key !== 'links');
  return [node && 'node', rpc && 'rpc', ...ofCluster.map((key) => `cluster.${key}`)].filter(Boolean);
}

/** Gives what EMQX says when it cannot, which quotes the root in full. */
async function apply(root, value) {
  const reason =
    (root === 'license' && faultOfLicence(value.key)) ||
    (root === 'listeners' && (await tryListeners(value).catch((error) => error.code.toLowerCase())));
  if (!reason) return write(`conf/${root}`, value);
  const quoted = (tree) => `\`\`\`\n${JSON.stringify(tree)}\n\`\`\`\n`;
  return `The effective configurations:\n${quoted(inForce(root))}Try with:\n${quoted(value)}\nRoot key: ${root}\nReason: ${reason}\n`;
}

route('GET /configs', ({ query, headers: { accept = '*/*' } }) => {
  if (!['text/plain', '*/*'].includes(accept)) throw refusal(400, 'INVALID_ACCEPT', 'no_suitable_accept');
  const root = query.get('key');
  if (!isRoot(root)) throw badRequest('key is no root');
  return `${root} = ${JSON.stringify(inForce(root)[root])}\n`;
});

route('PUT /configs', async ({ query, body }) => {
  let given;
  try {
    given = parseHocon(body);
  } catch (error) {
    return refused({ type: 'parse_error', reason: error.message });
  }
  const readOnly = readOnlyKeysIn(given);
  if (readOnly.length > 0 && query.get('ignore_readonly') !== 'true')
    return refused(`Cannot update read-only key '${readOnly.join()}'.`);
  const { node, rpc, cluster, ...rest } = given;
  const roots = { ...rest, ...(cluster?.links && { cluster: { links: cluster.links } }) };
  const faults = faultsOf(roots);
  if (faults.length > 0)
    return refused(
      Object.fromEntries(faults.map(({ root, ...fault }) => [root, { kind: 'validation_error', ...fault }])),
    );
  let errors = '';
  for (const root of Object.keys(roots).toSorted()) {
    const value = query.get('mode') === 'replace' ? roots[root] : merged(inForce(root), roots)[root];
    errors += (await apply(root, value)) ?? '';
  }
  return errors === '' ? '' : refused(errors);
});
