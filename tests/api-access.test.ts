import { beforeAll, describe, expect, it, vi } from "vitest";
import { listRoutes } from "@/app/api/_lib/list-routes";
import { connectRepository } from "@/lib/records/repositories";
import { asAdmin, asToken, callApi, ORIGIN } from "./support/api";
import { useDatabase } from "./support/database";

useDatabase();

const ROLES = ["uploader", "viewer", "reviewer", "admin"];
const ADMITTED = {
  anyone: ROLES,
  uploader: ["uploader", "admin"],
  viewer: ["viewer", "reviewer", "admin"],
  reviewer: ["reviewer", "admin"],
  admin: ["admin"],
};

const routes = await listRoutes();
const named = routes.map((listed) => [`${listed.method} ${listed.path}`, listed]);
const callers = { here: {}, elsewhere: {}, install: {} };
let repositoryId = "";

beforeAll(async () => {
  const connect = (name) => connectRepository({ name, forge: "local", location: `/${name}`, defaultBranch: "main" });
  repositoryId = (await connect("here")).id;
  const other = await connect("elsewhere");
  for (const role of ROLES) {
    callers.here[role] = await asToken(role, repositoryId);
    callers.elsewhere[role] = await asToken(role, other.id);
    callers.install[role] = await asToken(role);
  }
  // What a route does once it has let a caller in is for its own tests.
  for (const { route } of routes)
    vi.spyOn(route.definition, "handle").mockImplementation(async () => Response.json({}));
});

/** A complaint about the empty input also shows that the caller got in. */
async function attempt({ method, path }, headers) {
  const address = path.replace("{repositoryId}", repositoryId).replace(/\{\w+\}/g, "1");
  const { status, body } = await callApi(headers, method, address, method === "GET" ? undefined : {});
  return status === 200 || status === 400 ? "in" : `${status} ${body.error.code}`;
}

describe.each(named)("%s", (_name, listed) => {
  const { role: needed } = listed.route.definition;
  const inRepository = listed.path.includes("{repositoryId}");

  it("refuses a caller without a role", async () => {
    for (const headers of [{}, { authorization: "Bearer coverloop_wrong" }, { cookie: "next-auth.session-token=x" }])
      expect(await attempt(listed, { origin: ORIGIN, ...headers })).toBe("401 unauthenticated");
  });

  it.each(ROLES)("admits the role %s only if it is enough, and only where it holds", async (role) => {
    const byRole = ADMITTED[needed].includes(role) ? "in" : "403 forbidden";
    const outOfScope = needed === "anyone" ? "in" : inRepository ? "404 not-found" : "403 forbidden";

    expect(await attempt(listed, callers.install[role])).toBe(byRole);
    expect(await attempt(listed, callers.here[role])).toBe(inRepository ? byRole : outOfScope);
    expect(await attempt(listed, callers.elsewhere[role])).toBe(outOfScope);
  });

  it("takes a browser's write only from the dashboard itself", async () => {
    const { cookie } = await asAdmin();
    expect(await attempt(listed, { cookie, origin: ORIGIN })).toBe("in");
    for (const origin of ["http://other.example", "http://127.0.0.1:4101", "null", undefined])
      expect(await attempt(listed, { cookie, ...(origin && { origin }) })).toBe(
        listed.method === "GET" ? "in" : "403 forbidden",
      );
  });
});

it("lets viewers only read, and reviewers only review, requeue and cool down", () => {
  const writes = (role) =>
    routes.filter(({ method, route }) => method !== "GET" && route.definition.role === role).map(({ path }) => path);

  expect([...writes("anyone"), ...writes("viewer")]).toEqual([]);
  expect(writes("uploader")).toEqual(
    ["reports", "test-results"].map((tail) => `/api/v1/repositories/{repositoryId}/${tail}`),
  );
  for (const path of writes("reviewer"))
    expect(path).toMatch(/\/(pull|runs\/|away|blockers\/|suspected-bugs\/|files\/(requeue|cool-down|lift)$)/);
});

it("shows tokens to admins alone", () => {
  const roles = routes.filter(({ path }) => path.includes("/tokens")).map(({ route }) => route.definition.role);

  expect(new Set(roles)).toEqual(new Set(["admin"]));
});

it.each(named.filter(([, { route }]) => route.definition.query))(
  "%s names a misspelt parameter",
  async (_name, listed) => {
    const address = listed.path.replace("{repositoryId}", repositoryId).replace(/\{\w+\}/g, "1");

    const { status, body } = await callApi(callers.install.admin, listed.method, `${address}?serach=cart`);

    expect([status, body.error.message]).toEqual([400, expect.stringContaining('"serach"')]);
  },
);
