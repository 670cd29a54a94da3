import { createSignInLink } from "@/lib/auth/sign-in-links";
import { CoverloopError } from "@/lib/platform/errors";
import { untilAborted } from "./interruption";
import { type Address, startWebServer } from "./web-server";

/** Serves the dashboard until the signal fires. */
export async function serveWeb(
  address: Address,
  signal: AbortSignal,
  onLink?: (link: string) => unknown,
): Promise<void> {
  const web = await startWebServer(address);
  try {
    const link = await createSignInLink(web.origin);
    console.log(
      `Coverloop is running at ${web.origin}. Ctrl-C stops it.\nSign in as the local admin (this link works once): ${link}`,
    );
    await onLink?.(link);
    await Promise.race([untilAborted(signal), web.ended]);
    if (!signal.aborted)
      throw new CoverloopError("outage", "The dashboard's process ended.", "See its message above, and start again.");
  } finally {
    await web.stop();
  }
}

/** The dashboard and a worker beside it. */
export async function serveAll(...web: Parameters<typeof serveWeb>): Promise<void> {
  // The dashboard alone starts sooner, and takes less memory, without the worker's code.
  const { startWorker } = await import("@/worker/start-worker");
  const worker = await startWorker();
  try {
    await serveWeb(...web);
  } finally {
    await worker.stop();
  }
}
