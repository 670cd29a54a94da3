/// <reference types="next" />
import type { Route } from "./define-route";

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;

export interface ListedRoute {
  method: (typeof METHODS)[number];
  /** As OpenAPI writes it: `/api/v1/repositories/{repositoryId}`. */
  path: string;
  route: Route;
}

type RouteModule = Partial<Record<ListedRoute["method"], Route>>;

// The bundler expands this, so a new route is listed without anyone naming it. With a type argument, Vitest would cache the list.
const MODULES = import.meta.glob("../v1/**/route.ts") as Record<string, () => Promise<RouteModule>>;

/** Every route under /api/v1 that needs a sign-in or a token. */
export async function listRoutes(): Promise<ListedRoute[]> {
  const routes: ListedRoute[] = [];
  for (const [file, load] of Object.entries(MODULES)) {
    const path = file.replace(/^\.\.(.*)\/route\.ts$/, "/api$1").replace(/\[(?:\.\.\.)?(\w+)\]/g, "{$1}");
    if (path === "/api/v1/openapi.json") continue;
    const exported = await load();
    for (const method of METHODS) {
      const route = exported[method];
      if (route) routes.push({ method, path, route });
    }
  }
  return routes;
}
