// These addresses exist only inside the lab's namespaces, so they cannot clash with the machine's.
export const controlPlaneAddress = '10.90.0.1';
export const apiPort = 6443;
/** Nodes pull from a registry here without TLS. The lab itself runs none. */
export const registryAddress = `${controlPlaneAddress}:5000`;
export const podRange = '10.91.0.0/16';
export const serviceRange = '10.92.0.0/16';

export const possibleNodes: readonly number[] = Array.from({ length: 20 }, (_, index) => index + 1);

export function nodeName(node: number): string {
  return `n${node}`;
}

export function nodeAddress(node: number): string {
  return `10.90.0.${100 + node}`;
}

export function nodePodRange(node: number): string {
  return `10.91.${node}.0/24`;
}

/** Stable, so that the peers' ARP entries still hold after a reboot. The control plane is host 0. */
export function macAddress(host: number): string {
  return `02:ba:70:00:00:${host.toString(16).padStart(2, '0')}`;
}
