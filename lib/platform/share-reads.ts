// Next.js loads a module once for each bundle, and the requests of one screen go to several.
const shared = globalThis as { coverloopReads?: Map<string, Promise<unknown>> };

/**
 * Joins a read with the same key that is still under way, or else starts it. Work that starts at once, such as the
 * requests of one screen, often begins with the same look-ups. Nothing is kept once the read has ended.
 */
export function shareRead<Result>(key: string, read: () => PromiseLike<Result>): Promise<Result> {
  shared.coverloopReads ??= new Map();
  const underWay = shared.coverloopReads;
  const reading = underWay.get(key) ?? Promise.resolve(read()).finally(() => underWay.delete(key));
  underWay.set(key, reading);
  return reading as Promise<Result>;
}
