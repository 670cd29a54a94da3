import { buffer } from "node:stream/consumers";
import { GetObjectCommand, HeadObjectCommand, paginateListObjectsV2, S3Client } from "@aws-sdk/client-s3";
import { z } from "zod";
import { CoverloopError } from "@/lib/platform/errors";
import { MINUTE_MS } from "@/lib/platform/time";
import { listProblems } from "@/lib/settings/problems";
import { bucketErrorOf } from "./errors";

const COMMIT_IN_KEY = /(?<![0-9a-f])[0-9a-f]{40}(?![0-9a-f])/i;
const END_OF_TIME = new Date("9999-12-31");

const given = z.string("is not set").trim().min(1, "is empty");

// The endpoint is the worker's to set too: whoever names it receives requests signed with the worker's keys.
const Variables = z.object({
  COVERLOOP_S3_ACCESS_KEY_ID: given,
  COVERLOOP_S3_SECRET_ACCESS_KEY: given,
  COVERLOOP_S3_SESSION_TOKEN: z.string().trim().optional(),
  COVERLOOP_S3_REGION: given.default("us-east-1"),
  COVERLOOP_S3_ENDPOINT: z
    .url({ protocol: /^https?$/, error: "expected an address such as https://s3.example.com" })
    .optional(),
});

export interface StoredObject {
  key: string;
  /** Changes whenever the object is written. */
  version: string;
  modifiedAt: Date;
  sizeBytes: number;
}

interface Keys {
  prefix: string;
  suffix: string;
}

interface Surrounding {
  before: StoredObject[];
  after: StoredObject[];
}

function newestFirst(a: StoredObject, b: StoredObject): number {
  return +b.modifiedAt - +a.modifiedAt || (a.key < b.key ? 1 : -1);
}

/** Only the keys that the worker was given are ever used: never the machine's profile or instance role. */
function connect(): S3Client {
  const { data, error } = Variables.safeParse(process.env);
  if (error)
    throw new CoverloopError(
      "setup",
      `The worker cannot reach S3:\n${listProblems(error)}`,
      "Set these on every worker.",
    );
  return new S3Client({
    credentials: {
      accessKeyId: data.COVERLOOP_S3_ACCESS_KEY_ID,
      secretAccessKey: data.COVERLOOP_S3_SECRET_ACCESS_KEY,
      sessionToken: data.COVERLOOP_S3_SESSION_TOKEN || undefined,
    },
    region: data.COVERLOOP_S3_REGION,
    endpoint: data.COVERLOOP_S3_ENDPOINT,
    forcePathStyle: data.COVERLOOP_S3_ENDPOINT !== undefined,
    followRegionRedirects: true,
    ignoreConfiguredEndpointUrls: true,
    // "auto", if the machine's AWS settings chose it, would ask the instance metadata service.
    defaultsMode: "standard",
    requestHandler: { connectionTimeout: MINUTE_MS / 6, socketTimeout: MINUTE_MS },
  });
}

export class Bucket {
  private readonly client = connect();
  private readonly rethrow = (error: unknown): never => {
    throw bucketErrorOf(error, this.name);
  };

  constructor(
    readonly name: string,
    private readonly abortSignal?: AbortSignal,
  ) {}

  /** The newest objects, newest first. */
  async newest(count: number, keys: Keys): Promise<StoredObject[]> {
    return (await this.around(END_OF_TIME, count, keys)).before;
  }

  /**
   * The last `count` objects that were written up to a time, and the first `count` after it. Both are newest first, and
   * `after` has all that are as new as its newest. S3 lists only by name, so every page is read.
   */
  async around(time: Date, count: number, { prefix, suffix }: Keys): Promise<Surrounding> {
    const { client, abortSignal } = this;
    let [before, after]: [StoredObject[], StoredObject[]] = [[], []];
    try {
      for await (const page of paginateListObjectsV2(
        { client },
        { Bucket: this.name, Prefix: prefix },
        { abortSignal },
      )) {
        for (const { Key: key, ETag, LastModified: modifiedAt, Size: sizeBytes = 0 } of page.Contents ?? []) {
          if (!key || !modifiedAt || key.endsWith("/") || !key.endsWith(suffix)) continue;
          const version = `${ETag} ${modifiedAt.toISOString()}`;
          (modifiedAt > time ? after : before).push({ key, modifiedAt, sizeBytes, version });
        }
        before = before.sort(newestFirst).slice(0, count);
        const last = after.sort(newestFirst).at(-count)?.modifiedAt ?? END_OF_TIME;
        after = after.filter(({ modifiedAt }) => modifiedAt <= last);
      }
    } catch (error) {
      this.rethrow(error);
    }
    return { before, after };
  }

  /** The object's metadata. If that names no commit, a full hash in its key does. */
  async labels(key: string): Promise<Record<string, string | undefined>> {
    const command = new HeadObjectCommand({ Bucket: this.name, Key: key });
    const { Metadata } = await this.client.send(command, { abortSignal: this.abortSignal }).catch(this.rethrow);
    return { commit: key.match(COMMIT_IN_KEY)?.[0], ...Metadata };
  }

  /** The first bytes of an object that is not empty. */
  async start(key: string, length: number): Promise<Uint8Array> {
    return buffer(await this.bytes(key, `bytes=0-${length - 1}`));
  }

  async bytes(key: string, range?: string): Promise<AsyncIterable<Uint8Array>> {
    const command = new GetObjectCommand({ Bucket: this.name, Key: key, Range: range });
    const { Body } = await this.client.send(command, { abortSignal: this.abortSignal }).catch(this.rethrow);
    return Body as AsyncIterable<Uint8Array>;
  }

  close(): void {
    this.client.destroy();
  }
}
