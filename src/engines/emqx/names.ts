import { readFileSync } from 'node:fs';
import type { Colleague } from '../../protocol/messages.ts';

export const MQTT_PORT = 1883;
export const API_PORT = 18083;
export const APPLICATION = 'app';

/** What a driver assumes of its pod's network. */
export interface Network {
  loopback: string;
  clusterDomain: string;
}

/** Only the resolver's search list tells a pod the cluster's domain. */
export function podNetwork(resolverConfig = readFileSync('/etc/resolv.conf', 'utf8')): Network {
  const [, clusterDomain = 'cluster.local'] = /^search\s(?:.*\s)?svc\.(\S+?)\.?(?:\s|$)/m.exec(resolverConfig) ?? [];
  return { loopback: '127.0.0.1', clusterDomain };
}

/** A core's node is named as discovery finds it in the SRV records, in full. A replicant's is named by its address. */
export class NodeNames {
  /** The name whose SRV records list the cores. */
  readonly discovery: string;

  constructor(coreDomain: string, { clusterDomain }: Network) {
    this.discovery = `${coreDomain}.${clusterDomain}`;
  }

  ofCore(member: string): string {
    return `emqx@${member}.${this.discovery}`;
  }

  ofReplicant(address: string): string {
    return `emqx@${address}`;
  }

  of({ name, address, host }: Colleague): string {
    return host === undefined ? this.ofReplicant(address) : this.ofCore(name);
  }

  /** The member, if the node is a core of this cluster. */
  coreIn(node: string): string | undefined {
    const [, member = ''] = /^emqx@([^.]+)\./.exec(node) ?? [];
    return node === this.ofCore(member) ? member : undefined;
  }
}
