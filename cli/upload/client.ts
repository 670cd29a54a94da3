import { openAsBlob } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { CoverloopError, messageOf } from "@/lib/platform/errors";
import { MINUTE_MS, SECOND_MS } from "@/lib/platform/time";
import type { Sent } from "./summary";

export interface Destination {
  url: string;
  repository: string;
  token: string;
}

export type Route = Sent["route"];

const ATTEMPTS = 3;
const LONGEST_WAIT_MINUTES = 10;

async function requestOnce<Result>({ url, token }: Destination, address: URL, init: RequestInit): Promise<Result> {
  const response = await fetch(address, {
    ...init,
    headers: { authorization: `Bearer ${token}`, "content-type": "application/octet-stream" },
    // Following a redirect would turn the POST into a GET, or drop the token.
    redirect: "manual",
  }).catch((error) => {
    throw new CoverloopError(
      "outage",
      `Cannot reach ${url}: ${messageOf(error.cause ?? error)}.`,
      "Check COVERLOOP_URL.",
    );
  });
  const body = await response.json().catch(() => undefined);
  if (response.ok && body?.state) return body;
  const code = response.status >= 500 ? "outage" : "bad-input";
  if (response.status === 401)
    throw new CoverloopError(code, "The token is not valid, or was revoked.", "Check COVERLOOP_TOKEN.");
  if (body?.error?.message) {
    const fix =
      response.status === 404 ? "Check COVERLOOP_REPOSITORY, and that the token is that repository's." : undefined;
    throw new CoverloopError(code, body.error.message, fix);
  }
  const fix =
    response.status === 413 ? "Raise the body size limit of the proxy in front of it." : "Check COVERLOOP_URL.";
  throw new CoverloopError(code, `${url} answered ${response.status}, and not as Coverloop does.`, fix);
}

/** Trying again is safe, since the same upload twice counts once. */
async function request<Result>(destination: Destination, tail: string, init: RequestInit = {}): Promise<Result> {
  const { url, repository } = destination;
  const address = new URL(`${url.replace(/\/+$/, "")}/api/v1/repositories/${encodeURIComponent(repository)}/${tail}`);
  for (let attempt = 1; ; attempt++) {
    try {
      return await requestOnce<Result>(destination, address, init);
    } catch (error) {
      if (attempt === ATTEMPTS || !(error instanceof CoverloopError && error.code === "outage")) throw error;
      await delay(attempt * SECOND_MS);
    }
  }
}

export async function sendReport(
  destination: Destination,
  route: Route,
  file: string,
  labels: Record<string, string | undefined>,
): Promise<Sent> {
  const query = new URLSearchParams(
    Object.entries(labels).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
  const init = { method: "POST", body: await openAsBlob(file) };
  return { route, receipt: await request(destination, `${route}?${query}`, init) } as Sent;
}

export async function waitUntilSettled(destination: Destination, sent: Sent): Promise<Sent> {
  const deadline = Date.now() + LONGEST_WAIT_MINUTES * MINUTE_MS;
  let { route, receipt } = sent;
  while (receipt.state === "waiting") {
    if (Date.now() > deadline) {
      const cause = `The report was received, but no worker recorded it within ${LONGEST_WAIT_MINUTES} minutes.`;
      throw new CoverloopError("outage", cause, "It is kept. Check that a worker runs and can fetch the repository.");
    }
    await delay(SECOND_MS / 2);
    receipt = { ...sent.receipt, ...(await request<Sent["receipt"]>(destination, `${route}/${receipt.id}`)) };
  }
  return { route, receipt } as Sent;
}
