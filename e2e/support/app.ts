import { chmodSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect } from "@playwright/test";
import { execa } from "execa";
import getPort from "get-port";
import { createSignInLink } from "@/lib/auth/sign-in-links";
import { disconnectDatabase } from "@/lib/platform/database";
import { migrate } from "@/lib/platform/migrate";
import { packagePath } from "@/lib/platform/paths";
import { startPostgres } from "@/lib/platform/postgres";

/** Postgres may run as another user, who must be able to enter it. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "coverloop-e2e-")));
  chmodSync(folder, 0o755);
  return folder;
}

/** Runs a serving command of the built program on a free port, until it prints its sign-in link. */
export async function serve(args, { home, env = {}, program = packagePath("bin", "coverloop.js"), ...options }) {
  const port = await getPort({ host: "127.0.0.1" });
  const child = execa(process.execPath, [program, ...args, "--port", String(port)], {
    ...options,
    env: {
      COVERLOOP_HOME: home,
      GIT_CONFIG_GLOBAL: "/dev/null",
      DATABASE_URL: undefined,
      NEXTAUTH_URL: undefined,
      ...env,
    },
    all: true,
    reject: false,
  });
  let output = "";
  const link = await new Promise((resolve, reject) => {
    child.all.on("data", (chunk) => {
      output += chunk;
      const printed = output.match(/(http\S+\/sign-in#\S+)\s/);
      if (printed) resolve(printed[1]);
    });
    child.then(() => reject(new Error(`coverloop ${args[0]} ended:\n${output}`)));
  });
  return {
    origin: new URL(link).origin,
    link,
    output: () => output,
    async stop() {
      if (child.exitCode === null) process.kill(child.pid, "SIGINT");
      await child;
    },
  };
}

/**
 * The built app on an empty database, which this process reaches too, through `db()`.
 * `["web"]` has no worker; `["start", ...]` has one.
 */
export async function startApp(args = ["web"], env = {}) {
  const home = temporaryFolder();
  const postgres = await startPostgres(home);
  const cleanUp = async () => {
    await disconnectDatabase();
    await postgres.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  };
  try {
    process.env.DATABASE_URL = postgres.url;
    await migrate(postgres.url);
    const server = await serve(args, { home, env: { DATABASE_URL: postgres.url, ...env } });
    return {
      ...server,
      home,
      /** Signs in and opens no screen, for a test that starts at an address of its own. */
      startSession: (page) => startSession(page, server.origin),
      async signIn(page) {
        await startSession(page, server.origin);
        await enter(page, server.origin);
      },
      stop: () => server.stop().finally(cleanUp),
    };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

/** Follows a sign-in link, as a person does. */
export async function signIn(page, link) {
  await addLatency(page);
  await enter(page, link);
}

/** Sends the requests of the sign-in page, without loading it. */
async function startSession(page, origin) {
  await addLatency(page);
  const [, token] = (await createSignInLink(origin)).split("#");
  const { csrfToken } = await (await page.request.get(`${origin}/api/auth/csrf`)).json();
  const form = { csrfToken, token, json: "true" };
  await expect(await page.request.post(`${origin}/api/auth/callback/link`, { form })).toBeOK();
}

async function enter(page, address) {
  await page.goto(address);
  await expect(page).toHaveURL(/\/(r\/|connect)/);
}

/** LATENCY=900 holds each request for up to that many milliseconds, to bring out a test's races. */
async function addLatency(page) {
  const latency = Number(process.env.LATENCY);
  if (latency) await page.route("**", (route) => delay(Math.random() * latency).then(() => route.continue()));
}
