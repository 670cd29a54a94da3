import { db } from "./database";
import { Prisma } from "./prisma/client";

/** A query, or a part of one, with its values as parameters. It can be put inside another. */
export type Sql = Prisma.Sql;
export const { sql, join: joinSql } = Prisma;

/**
 * Runs a query that is made of parts. Never put a part into a `$queryRaw` template: Next.js shares the client between
 * its bundles, and the client would take another bundle's part for a value.
 */
export function queryRows<Rows extends unknown[]>(query: Sql): Promise<Rows> {
  return db().$queryRaw<Rows>(query);
}

export async function countRows(query: Sql): Promise<number> {
  const [{ count }] = await queryRows<[{ count: number }]>(sql`select count(*)::int from (${query}) counted`);
  return count;
}
