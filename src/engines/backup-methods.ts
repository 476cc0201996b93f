import type { DriverName } from '../api/drivers.ts';
import type { BackupMethod } from '../courier/method.ts';

const METHODS: Partial<Record<DriverName, () => Promise<BackupMethod>>> = {
  postgres: async () => (await import('./postgres/backup/method.ts')).postgresBackups,
  valkey: async () => (await import('./valkey/backups.ts')).valkeyBackups,
  etcd: async () => (await import('./etcd/backups.ts')).etcdBackups,
  command: async () => (await import('./command/backups.ts')).commandBackups,
};

export async function backupMethodOf(driver: string): Promise<BackupMethod> {
  const load = METHODS[driver as DriverName];
  if (!load) throw new Error(`the driver ${driver} takes no backups`);
  return load();
}
