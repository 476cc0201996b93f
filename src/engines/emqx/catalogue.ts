import type { Parameter } from '../../api/engine.ts';
import { atStartup, flag, integer, oneOf } from '../parameters.ts';

const duration: Parameter = { type: 'string', pattern: '(0|[1-9][0-9]{0,5})(ms|s|m|h|d)', example: '2h' };
const size: Parameter = { type: 'string', pattern: '[1-9][0-9]{0,5}(KB|MB)', example: '1MB' };

/** Those under `evacuation` are Baton's. Every other is the key of that name in EMQX's configuration. */
export const nodeCatalogue: Record<string, Parameter> = {
  'evacuation.conn_evict_rate': integer(1, 1_000_000),
  'evacuation.sess_evict_rate': integer(1, 1_000_000),
  'evacuation.wait_health_check': integer(0, 86_400),
  'evacuation.wait_takeover': integer(0, 86_400),
  'node.max_ports': atStartup(integer(1024, 134_217_727)),
  'node.dist_buffer_size': atStartup(integer(1, 2_097_151)),
};

/** EMQX keeps one value of each for the whole cluster, so only the cores have them. */
export const clusterCatalogue: Record<string, Parameter> = {
  'mqtt.max_packet_size': size,
  'mqtt.max_qos_allowed': integer(0, 2),
  'mqtt.max_inflight': integer(1, 65_535),
  'mqtt.max_mqueue_len': integer(0, 10_000_000),
  'mqtt.session_expiry_interval': duration,
  'mqtt.idle_timeout': duration,
  'mqtt.retain_available': flag,
  'mqtt.wildcard_subscription': flag,
  'mqtt.shared_subscription': flag,
  'retainer.max_payload_size': size,
  'retainer.msg_expiry_interval': duration,
  'flapping_detect.enable': flag,
  'log.console.level': oneOf('info', 'notice', 'warning', 'error'),
};
