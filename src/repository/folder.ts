import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { PutObjectCommandInput, S3Client } from '@aws-sdk/client-s3';
import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListMultipartUploadsCommand,
  paginateListObjectsV2,
  PutObjectCommand,
  UploadPartCommand,
} from '@aws-sdk/client-s3';
import type { S3 } from '../api/repository.ts';
import { folderOf } from '../api/repository.ts';
import type { Place } from '../protocol/backups.ts';
import { clientFor, explained, statusOf } from './client.ts';

const REMOVALS_AT_ONCE = 16;
const RESUMPTIONS = 5;
/** Far above a compressed segment of a log, which is the largest file that is read whole. */
const MAX_READ_BYTES = 64 * 2 ** 20;
const STATUS = { preconditionFailed: 412, notImplemented: 501 };

export interface Entry {
  name: string;
  bytes: number;
}

/** Its file appears only at `finish`. Parts count from 1. */
export interface Upload {
  putPart(number: number, body: Buffer): Promise<void>;
  finish(): Promise<void>;
  abandon(): Promise<void>;
}

/** A folder in a bucket. Names are relative to it, and every failure says what could not be done and why. */
export class Folder {
  readonly #client: S3Client;
  readonly #s3: S3;
  readonly #path: string;

  private constructor(client: S3Client, s3: S3, path: string) {
    this.#client = client;
    this.#s3 = s3;
    this.#path = path;
  }

  static at(place: Place, client = clientFor(place)): Folder {
    return new Folder(client, place.s3, folderOf(place.s3));
  }

  get url(): string {
    return `s3://${this.#s3.bucket}/${this.#path}`;
  }

  within(name: string): Folder {
    return new Folder(this.#client, this.#s3, `${this.#path}${name}/`);
  }

  /** Every file below it, in the order of their names. */
  async *files(after?: string): AsyncGenerator<Entry> {
    for await (const { Contents = [] } of this.#pages({ StartAfter: after && this.#path + after }))
      for (const { Key = '', Size = 0 } of Contents) yield { name: Key.slice(this.#path.length), bytes: Size };
  }

  async folders(): Promise<string[]> {
    const names: string[] = [];
    for await (const { CommonPrefixes = [] } of this.#pages({ Delimiter: '/' }))
      names.push(...CommonPrefixes.map(({ Prefix = '' }) => Prefix.slice(this.#path.length, -1)));
    return names;
  }

  /** Undefined if there is no such file. */
  async read(name: string): Promise<Buffer | undefined> {
    const chunks = await this.#open(name, 0);
    if (!chunks) return undefined;
    if (chunks.bytes > MAX_READ_BYTES) throw new Error(`${this.url}${name} is far larger than Baton writes it`);
    return buffer(this.#resuming(name, chunks.body));
  }

  async *stream(name: string): AsyncGenerator<Buffer> {
    yield* this.#resuming(name, (await this.#open(name, 0))?.body);
  }

  /** False, with nothing changed, if the file exists and the server can tell. */
  async create(name: string, body: Buffer): Promise<boolean> {
    const put = (IfNoneMatch?: string): Promise<unknown> =>
      this.#client.send(new PutObjectCommand({ ...this.#at(name), ...this.#encryption(), Body: body, IfNoneMatch }));
    return put('*')
      .catch((error: unknown) => (statusOf(error) === STATUS.notImplemented ? put() : Promise.reject(error)))
      .then(
        () => true,
        (error: unknown) => (statusOf(error) === STATUS.preconditionFailed ? false : this.#fail('write', error)),
      );
  }

  async beginUpload(name: string): Promise<Upload> {
    const fail = (error: unknown): never => this.#fail('write', error);
    const begin = new CreateMultipartUploadCommand({ ...this.#at(name), ...this.#encryption() });
    const upload = { ...this.#at(name), UploadId: (await this.#client.send(begin).catch(fail)).UploadId };
    const Parts: { PartNumber: number; ETag: string | undefined }[] = [];
    return {
      putPart: async (PartNumber, Body) => {
        const { ETag } = await this.#client.send(new UploadPartCommand({ ...upload, PartNumber, Body })).catch(fail);
        Parts[PartNumber - 1] = { PartNumber, ETag };
      },
      finish: async () => {
        const complete = new CompleteMultipartUploadCommand({ ...upload, MultipartUpload: { Parts } });
        await this.#client.send(complete).catch(fail);
      },
      abandon: async () => {
        await this.#client.send(new AbortMultipartUploadCommand(upload)).catch(fail);
      },
    };
  }

  /** Those of writers that died. A bucket bills for them, and shows them in no list of files. */
  async abandonUploads(): Promise<void> {
    const { bucket: Bucket } = this.#s3;
    const { Uploads = [] } = await this.#client.send(new ListMultipartUploadsCommand({ Bucket, Prefix: this.#path }));
    for (const { Key, UploadId } of Uploads)
      if (Key?.startsWith(this.#path))
        await this.#client.send(new AbortMultipartUploadCommand({ Bucket, Key, UploadId }));
  }

  /** One by one, since servers differ in the checksum that they want for a batch. */
  async remove(names: Iterable<string> | AsyncIterable<string>): Promise<void> {
    const removeAll = (batch: string[]): Promise<unknown> =>
      Promise.all(batch.map((name) => this.#client.send(new DeleteObjectCommand(this.#at(name))))).catch(
        (error: unknown) => this.#fail('remove files from', error),
      );
    const batch: string[] = [];
    for await (const name of names) if (batch.push(name) === REMOVALS_AT_ONCE) await removeAll(batch.splice(0));
    await removeAll(batch);
  }

  async *#pages(more: { StartAfter?: string; Delimiter?: string }): ReturnType<typeof paginateListObjectsV2> {
    try {
      yield* paginateListObjectsV2({ client: this.#client }, { Bucket: this.#s3.bucket, Prefix: this.#path, ...more });
    } catch (error) {
      this.#fail('list', error);
    }
    return undefined;
  }

  async #open(name: string, offset: number): Promise<{ body: Readable; bytes: number } | undefined> {
    try {
      const Range = offset > 0 ? `bytes=${offset}-` : undefined;
      const { Body, ContentLength = 0 } = await this.#client.send(new GetObjectCommand({ ...this.#at(name), Range }));
      return { body: Body as Readable, bytes: ContentLength };
    } catch (error) {
      return (error as Error).name === 'NoSuchKey' ? undefined : this.#fail('read', error);
    }
  }

  /** A connection that breaks costs only what was on its way. */
  async *#resuming(name: string, first: Readable | undefined): AsyncGenerator<Buffer> {
    let [offset, breaks] = [0, 0];
    for (let body = first; body; body = (await this.#open(name, offset))?.body) {
      try {
        for await (const chunk of body as AsyncIterable<Buffer>) {
          offset += chunk.length;
          breaks = 0;
          yield chunk;
        }
        return;
      } catch (error) {
        if (!body.errored) throw error;
        if (++breaks > RESUMPTIONS) this.#fail('read', error);
      }
    }
    throw new Error(`${this.url}${name} is missing`);
  }

  #at(name: string): { Bucket: string; Key: string } {
    return { Bucket: this.#s3.bucket, Key: this.#path + name };
  }

  #encryption(): Pick<PutObjectCommandInput, 'ServerSideEncryption' | 'SSEKMSKeyId'> {
    return { ServerSideEncryption: this.#s3.encryption?.type, SSEKMSKeyId: this.#s3.encryption?.kmsKeyId };
  }

  #fail(verb: string, error: unknown): never {
    throw explained(error, this.#s3, `${verb} ${verb === 'write' ? 'to ' : ''}the bucket ${this.#s3.bucket}`);
  }
}
