import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { everyAddress } from "./support/addresses";
import { asAdmin, asToken } from "./support/api";
import { useDatabase } from "./support/database";
import { lcov, reportedRepository } from "./support/intake";
import { MEBIBYTE_OF_LCOV } from "./support/reports";
import { useWebServer } from "./support/web";

useDatabase();
const web = useWebServer();

const [KIB, MIB, GIB] = [2 ** 10, 2 ** 20, 2 ** 30];
const UPLOAD = "/api/v1/repositories/1/reports";
const CHUNKED = { "transfer-encoding": "chunked" };

/** As docs/api.md states it. */
function statedLimit(method, address) {
  if (method === "GET") return [64 * KIB, "64 KiB"];
  if (address === UPLOAD) return [GIB, "1 GiB"];
  if (address === "/api/v1/repositories/1/test-results") return [256 * MIB, "256 MiB"];
  if (address.startsWith("/api/v1/")) return [16 * MIB, "16 MiB"];
  if (address === "/api/webhooks/github") return [25 * MIB, "25 MiB"];
  return address === "/api/webhooks/slack" ? [MIB, "1 MiB"] : [64 * KIB, "64 KiB"];
}

/** Unless told to, it never ends the body, so only an early answer arrives. */
async function send(method, path, headers, chunks = [], { end = false } = {}) {
  const sending = request(web.origin, { method, path, headers, signal: AbortSignal.timeout(60_000) });
  sending.flushHeaders();
  Readable.from(chunks).pipe(sending, { end });
  const [response] = await once(sending, "response");
  const body = await json(response).catch(() => null);
  sending.on("error", () => {}).destroy();
  return { status: response.statusCode, ...body };
}

const pages = everyAddress("page.tsx").map(([, address]) => address);
const others = [...pages, "/no/such/page", "/icon.svg", "/_next/static/a.js", "/_next/image", "/api/health"];
const ADDRESSES = [...everyAddress("route.ts"), ...others.map((address) => ["POST", address]), ["GET", "/sign-in"]];

it("walks the sign-in, the webhooks, the API and the pages", () => {
  for (const address of ["/api/auth/1", "/api/webhooks/slack", "/api/v1/tokens", UPLOAD, "/", "/r/1/files/1"])
    expect(ADDRESSES).toContainEqual(["POST", address]);
});

const callers = async () => [{}, { ...(await asAdmin()), origin: web.origin }];
const refusalOf = (stated) => ({ status: 413, error: { code: "too-large", message: expect.stringContaining(stated) } });

it.each(ADDRESSES)("%s %s refuses one byte past its limit, signed in or not", async (method, address) => {
  const [bytes, stated] = statedLimit(method, address);

  for (const caller of await callers())
    expect(await send(method, address, { ...caller, "content-length": bytes + 1 })).toEqual(refusalOf(stated));
});

it.each([
  ["GET", "/sign-in"],
  ["POST", "/api/auth/1"],
  ["POST", "/api/v1/tokens"],
  ["POST", "/api/webhooks/github"],
  ["POST", "/api/webhooks/slack"],
])("%s %s holds a body without a length to the same limit", async (method, address) => {
  const [bytes, stated] = statedLimit(method, address);

  for (const caller of await callers())
    expect(await send(method, address, { ...caller, ...CHUNKED }, [Buffer.alloc(bytes + 1)])).toEqual(
      refusalOf(stated),
    );
});

it.each([
  "/api/v1/../auth/signout",
  "/api/v1/%2e%2e/auth/signout",
  "/api/auth/../v1/repositories/1/reports",
  "/api/auth/signout?/api/v1/",
  "//api/v1/tokens",
])("gives %s no larger limit", async (address) => {
  expect(await send("POST", address, { "content-length": 64 * KIB + 1 })).toMatchObject({ status: 413 });
});

it("states each route's limit in the OpenAPI document", async () => {
  const { paths } = await (await fetch(`${web.origin}/api/v1/openapi.json`)).json();

  for (const [path, methods] of Object.entries(paths))
    for (const [method, operation] of Object.entries(methods))
      expect(operation["x-max-body-bytes"]).toBe(statedLimit(method.toUpperCase(), path.replace(/\{\w+\}/g, "1"))[0]);
});

it.each([
  ["its length", { "content-length": 16 * MIB }],
  ["no length", CHUNKED],
])("takes a body of exactly the limit, whole, with %s", async (_kind, length) => {
  const { id } = await reportedRepository([]);
  const chunks = ['{"reason":'.padEnd(16 * MIB - 7), '"Full"}'];
  const headers = { ...(await asToken("admin")), ...length };

  const answer = await send("POST", `/api/v1/repositories/${id}/pause`, headers, chunks, { end: true });

  expect(answer.status).toBe(200);
  expect(await db().repository.findUnique({ where: { id } })).toMatchObject({ pauseReason: "Full" });
});

it("does nothing of a refused request, even where the route reads no body", async () => {
  const { id } = await reportedRepository([]);
  await db().repository.update({ where: { id }, data: { pausedAt: new Date() } });
  const headers = { ...(await asToken("admin")), ...CHUNKED };
  const resume = (chunks) => send("POST", `/api/v1/repositories/${id}/resume`, headers, chunks, { end: true });
  const paused = () => db().repository.count({ where: { id, pausedAt: { not: null } } });

  expect([(await resume([Buffer.alloc(17 * MIB)])).status, await paused()]).toEqual([413, 1]);
  expect([(await resume([])).status, await paused()]).toEqual([200, 0]);
});

it.each([
  [64 * KIB, "100 Continue"],
  [64 * KIB + 1, "413"],
])("tells a client that asks whether to send %i bytes: %s", async (length, answer) => {
  const socket = connect(new URL(web.origin).port, "127.0.0.1");
  socket.write(
    `POST /api/auth/signout HTTP/1.1\r\nhost: a\r\nexpect: 100-continue\r\ncontent-length: ${length}\r\n\r\n`,
  );

  const [first] = await once(socket, "data");
  socket.destroy();

  expect(String(first)).toMatch(new RegExp(`^HTTP/1.1 ${answer}`));
});

describe("an upload without a length", () => {
  const upload = (app, ...body) =>
    send("POST", UPLOAD.replace("/1/", `/${app.id}/`), { authorization: `Bearer ${app.token}`, ...CHUNKED }, ...body);

  it("is not read at all without a token", async () => {
    expect(await send("POST", UPLOAD, CHUNKED)).toMatchObject({ status: 401 });
  });

  it("may be larger than any other body", async () => {
    const chunks = [...Array(30).fill(MEBIBYTE_OF_LCOV), lcov({ "a.ts": "10" })];

    expect(await upload(await reportedRepository([]), chunks, { end: true })).toMatchObject({ state: "waiting" });
  });

  it("is refused when it unpacks past 1 GiB, and the dashboard says why", async () => {
    const app = await reportedRepository([]);

    const { status, error } = await upload(app, Array(1025).fill(gzipSync(MEBIBYTE_OF_LCOV)));

    expect([status, error.code, error.message]).toEqual([413, "too-large", expect.stringContaining("1 GiB")]);
    expect(await app.last()).toMatchObject({ state: "refused", reason: error.message });
  });
});
