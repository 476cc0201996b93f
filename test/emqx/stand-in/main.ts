// Stands in for /opt/emqx/bin/emqx. It is not EMQX, and shares no code with it. One process is one node.
import { serveApi } from './api.ts';
import { boot, die, version } from './boot.ts';
import { startBroker } from './broker.ts';
import { joinCluster } from './cluster.ts';
import { resumeEvacuation } from './evacuation.ts';
import { checkLicence } from './licence.ts';
import { openListeners } from './listeners.ts';
import { faultsOf } from './schema.ts';
import { startStorage } from './storage.ts';
import './configs.ts';
import './nodes.ts';
import './rebalance.ts';

const faults = faultsOf(boot);
if (faults.length > 0) {
  console.log('[error] failed_to_check_schema: emqx_conf_schema');
  for (const { path, reason } of faults)
    console.log(
      `${new Date().toISOString()} [error] #{kind => validation_error,path => "${path}",reason => ${reason}}`,
    );
  die('ERROR: call_hocon_failed');
}

async function foreground() {
  console.log(`Starting a STAND-IN for EMQX ${version}. This is not EMQX.`);
  process.on('SIGTERM', () => process.exit(0));
  await startBroker();
  await joinCluster();
  checkLicence();
  startStorage();
  resumeEvacuation();
  await openListeners();
  await serveApi();
}

const [command] = process.argv.slice(2);
if (command === 'foreground') foreground().catch((error) => die(`[critical] ${error.message}`));
else if (command !== 'check_config') die(`ERROR: the stand-in has no command ${command}`);
