/** Which images are primary here. Ceph's status tells that up to a minute late, so each image is asked itself. */
import type { Ceph } from './ceph.ts';
import { isPrimary } from './copy.ts';
import type { ImageStatus } from './pool-status.ts';
import { forEachInTurn } from './routine.ts';

/** A large pool is gone through over several readings. */
const MAX_ASKED = 50;

const wordsOf = ({ state, description }: ImageStatus): string => `${state} ${description.replace(/[{,].*/s, '')}`;

export class Roles {
  /** With what Ceph's status said at the time, since a role is asked for again only when that changes. */
  #known = new Map<string, { words: string; isPrimary: boolean | undefined }>();

  of(image: string): boolean | undefined {
    return this.#known.get(image)?.isPrimary;
  }

  forget(): void {
    this.#known = new Map();
  }

  async refresh(ceph: Ceph, pool: string, images: ImageStatus[], signal: AbortSignal): Promise<void> {
    const known = this.#known;
    const words = new Map(images.map((image) => [image.name, wordsOf(image)]));
    for (const [name, role] of known) if (role.words !== words.get(name)) known.delete(name);
    await forEachInTurn(images.filter(({ name }) => !known.has(name)).slice(0, MAX_ASKED), async (image) => {
      known.set(image.name, {
        words: wordsOf(image),
        isPrimary: await isPrimary({ ceph, pool, name: image.name }, signal),
      });
    });
  }
}
