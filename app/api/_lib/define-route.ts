import type { NextRequest } from "next/server";
import type { z } from "zod";
import { type Actor, allows, type Role } from "@/lib/auth/actor";
import { db } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { shareRead } from "@/lib/platform/share-reads";
import { authenticate } from "./authenticate";
import { errorResponse } from "./error-response";
import { parse, readJson, refuseUnstorable } from "./input";

export interface RouteDefinition<Params, Query, Body, Result, QueryInput = unknown, BodyInput = unknown> {
  summary: string;
  /** Needed in the path's `repositoryId`, or without one in the whole install. `anyone` only needs to be signed in. */
  role: Role | "anyone";
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query, QueryInput>;
  /** A JSON body. Without this, the handler may read `request` itself. */
  body?: z.ZodType<Body, BodyInput>;
  /** The media type of a body that the handler reads itself. */
  accepts?: string;
  response: z.ZodType<Result>;
  /** The media type of a response that the handler writes itself. */
  produces?: string;
  handle(input: {
    params: Params;
    query: Query;
    body: Body;
    actor: Actor;
    request: NextRequest;
  }): Promise<NoInfer<Result> | Response>;
}

/** The dashboard reads these type parameters to check its calls. */
export type Route<Query = unknown, QueryInput = unknown, BodyInput = unknown, Result = unknown> = ((
  request: NextRequest,
  context: { params: Promise<Record<string, unknown>> },
) => Promise<Response>) & {
  /** Feeds the OpenAPI document. */
  definition: Omit<RouteDefinition<unknown, Query, unknown, Result, QueryInput, BodyInput>, "handle">;
};

/** Owns a route's authorisation, parsing and errors, so that the route only declares and delegates. */
export function defineRoute<Params, Query, Body, Result, QueryInput, BodyInput>(
  definition: RouteDefinition<Params, Query, Body, Result, QueryInput, BodyInput>,
): Route<Query, QueryInput, BodyInput, Result> {
  const route = async (
    request: NextRequest,
    context: { params: Promise<Record<string, unknown>> },
  ): Promise<Response> => {
    try {
      const actor = await authenticate(request);
      const params = (await context.params) ?? {};
      refuseUnstorable("path", params);
      await authorise(actor, definition.role, typeof params.repositoryId === "string" ? params.repositoryId : null);
      const result = await definition.handle({
        params: parse("path", definition.params, params),
        query: parse("query", definition.query, Object.fromEntries(request.nextUrl.searchParams)),
        body: parse("body", definition.body, definition.body && (await readJson(request))),
        actor,
        request,
      });
      return result instanceof Response ? result : Response.json(definition.response.parse(result));
    } catch (error) {
      return errorResponse(error);
    }
  };
  return Object.assign(route, { definition });
}

async function authorise(actor: Actor, role: Role | "anyone", repositoryId: string | null): Promise<void> {
  if (role === "anyone") return;
  const held = await actor.roleIn(repositoryId);
  // Whoever has no role in a repository does not learn that it exists.
  if (repositoryId !== null && (!held || !(await exists(repositoryId)))) {
    throw new CoverloopError("not-found", "There is no such repository.");
  }
  if (!allows(held, role)) throw new CoverloopError("forbidden", `This needs the ${role} role.`, "Ask an admin.");
}

async function exists(id: string): Promise<boolean> {
  return (await shareRead(`repository ${id}`, () => db().repository.count({ where: { id } }))) > 0;
}
