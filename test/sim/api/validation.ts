import { leases, services } from '../../../src/kube/kinds.ts';
import type { Kind } from '../../../src/kube/kinds.ts';
import type { KubeObject, Lease } from '../../../src/kube/objects.ts';
import { ApiError } from '../../../src/kube/transport.ts';

const subdomain = /^(?=.{1,253}$)[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$/;
const serviceName = /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/;
const labelValue = /^([a-z0-9]([\w.-]{0,61}[a-z0-9])?)?$/i;
const microTime = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/;

/** The few checks of the real server that code trips over without noticing. Schemas are left to `ApiModel.admit`. */
export function validate(kind: Kind, object: KubeObject): void {
  const { name, namespace, labels } = object.metadata;
  const invalid = (problem: string): ApiError =>
    new ApiError(422, 'Invalid', `${kind.kind} "${name}" is invalid: ${problem}`);
  if (!(kind.plural === services.plural ? serviceName : subdomain).test(name)) throw invalid('metadata.name');
  if (kind.namespaced && !namespace) throw invalid('metadata.namespace');
  for (const key in labels) if (!labelValue.test(labels[key] ?? '')) throw invalid(`metadata.labels[${key}]`);

  if (kind.plural !== leases.plural) return;
  const { spec } = object as Lease;
  for (const time of [spec?.acquireTime, spec?.renewTime]) {
    if (time && !microTime.test(time)) throw new ApiError(400, 'BadRequest', `cannot parse "${time}" as a MicroTime`);
  }
  if (
    spec?.leaseDurationSeconds !== undefined &&
    !(Number.isInteger(spec.leaseDurationSeconds) && spec.leaseDurationSeconds > 0)
  ) {
    throw invalid('spec.leaseDurationSeconds');
  }
}
