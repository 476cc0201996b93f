import { hkdfSync } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { KEYRING_FILE } from '../protocol/pod-layout.ts';

export type KeyringFiles = Partial<Record<string, string>>;

const FILES = Object.values(KEYRING_FILE);

/** The kubelet changes a mounted Secret by turning one link, so all files are read from where that leads now. */
export function readKeyring(directory: string): KeyringFiles {
  const version = dirname(realpathSync(join(directory, KEYRING_FILE.serial)));
  return Object.fromEntries(FILES.map((file) => [file, readFileSync(join(version, file), 'utf8')]));
}

/** The latest keyring that this pod has come by, from the operator or the kubelet. Its folder changes all at once. */
export class Keyring {
  readonly directory: string;
  readonly #listeners: (() => void)[] = [];
  #serial: number;

  constructor(directory: string) {
    this.directory = directory;
    this.#serial = existsSync(directory) ? Number(readKeyring(directory)[KEYRING_FILE.serial]) : -1;
  }

  get serial(): number {
    return this.#serial;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** Ignores one that is no newer, or is not whole. */
  take(files: KeyringFiles): void {
    const serial = Number(files[KEYRING_FILE.serial]);
    if (!(serial > this.#serial) || !FILES.every((file) => files[file])) return;
    // The last folder stays, for whoever is reading it.
    const { directory } = this;
    const next = `${directory}.${existsSync(directory) && readlinkSync(directory).endsWith('.a') ? 'b' : 'a'}`;
    mkdirSync(next, { recursive: true });
    for (const file of FILES) writeFileSync(join(next, file), files[file] ?? '', { mode: 0o600 });
    rmSync(`${directory}.new`, { force: true });
    symlinkSync(next, `${directory}.new`);
    renameSync(`${directory}.new`, directory);
    this.#serial = serial;
    for (const listener of this.#listeners) listener();
  }
}

/** What a Node server or client needs to be known as a member, and to know one. */
export function memberCredentials(keyringDirectory: string): { ca: Buffer; cert: Buffer; key: Buffer } {
  const read = (file: string): Buffer => readFileSync(join(keyringDirectory, file));
  return { ca: read(KEYRING_FILE.authority), cert: read(KEYRING_FILE.certificate), key: read(KEYRING_FILE.key) };
}

export const sharedSecret = (keyringDirectory: string): Buffer =>
  readFileSync(join(keyringDirectory, KEYRING_FILE.secret));

/** Every member works the same key out, so none is stored. */
export const derivedKey = (keyringDirectory: string, purpose: string, bytes = 32): Buffer =>
  Buffer.from(hkdfSync('sha256', sharedSecret(keyringDirectory), '', `baton ${purpose}`, bytes));
